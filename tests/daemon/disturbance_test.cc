// The bundled engines on the real host, through pauses, late tables and deleted tables.
#include "daemon/solving/prepare.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/daemon/fixture.h"
#include "tests/support/boards.h"

namespace puzzle::daemon {
namespace {

class Disturbed : public CoreTest {
 protected:
  // Calls `disturb` at each poll, with the number of polls so far.
  Answer Solve(const Question& question, Allowance allowance,
               const std::function<void(int)>& disturb) {
    std::atomic<int> polls = 0;
    const auto search = [&](RequestContext& context) {
      return Search(context, question).Run([&] { disturb(polls++); });
    };
    return InJob(search, allowance);
  }

  void PrepareTables(const Board& goal) {
    InJob([&](RequestContext& context) { Prepare(context, {goal}, [](auto) {}); });
  }

  void DeleteTables() {
    for (const TableInfo& table : runtime_->tables.List(true)) runtime_->tables.Delete(table.key);
  }

  Random random_{1};
};

TEST_F(Disturbed, APauseCostsAnytimeNothing) {
  options_.threads = 1;
  const Board goal = SolvedBoard({20, 20});
  const Question question{RandomBoard(goal, random_), {goal}};
  // Time passes only with nodes and pauses, so the two searches must be the very same.
  const auto solve = [&](const std::function<void(int)>& disturb) {
    UseFakeClock(/*seconds_per_node=*/2e-7);
    return Solve({question.board, {goal, Named("anytime")}}, {.seconds = 0.25}, disturb);
  };
  const int first =
      Solve({question.board, {goal, nullptr}, {.factor = kForever}}, {}, [](int) {}).length();
  const int alone = solve([](int) {}).length();
  const int paused = solve([&](int poll) {
                       runtime_->scheduler.Block([&] {
                         now_ += 1;
                         if (poll % 16 == 0)
                           std::this_thread::sleep_for(std::chrono::milliseconds(8));
                       });
                     }).length();
  EXPECT_LT(alone, first * 2 / 3);
  EXPECT_NEAR(paused, alone, alone / 50.0);
}

TEST_F(Disturbed, AnytimeOnTwoThreadsShortensItsFirstSolutionInTime) {
  UseFakeClock(/*seconds_per_node=*/2e-7);
  for (const int side : {6, 12, 22}) {
    const Board goal = RandomBoard(SolvedBoard({side, side}), random_);
    const Board board = RandomBoard(goal, random_);
    const auto length = [&](Target target) {
      return Solve({board, {goal, Named("anytime")}, target}, {.seconds = 0.2}, [](int) {})
          .length();
    };
    const int first = length({.factor = kForever});
    ASSERT_LT(first, PUZZLE_NO_BOUND);
    EXPECT_LT(length({}), first * 4 / 5) << side;
  }
}

TEST_F(Disturbed, EveryProverIsRightThroughPauses) {
  options_.threads = 1;  // With more, the search time would run on while one of them pauses.
  UseFakeClock();
  const Board goal = SolvedBoard({3, 3});
  for (const char* engine : {"bfs", "bidirectional", "idastar"}) {
    const Answer answer =
        Solve({ParseBoard("8 6 7/2 5 4/3 0 1"), {goal, Named(engine)}}, {.seconds = 1},
              [&](int) { runtime_->scheduler.Block([&] { now_ += 10; }); });
    EXPECT_TRUE(answer.optimal()) << engine;
    EXPECT_EQ(answer.length(), 31);
  }
}

TEST_F(Disturbed, IdastarIsRightWhenTablesComeOrGoAtAnyPoll) {
  const Board goal = SolvedBoard({6, 2});
  const Question question{ParseBoard("0 6 4 3 2 1/11 5 10 9 7 8"), {goal, Named("idastar")}};
  for (int moment = 0; moment < 4; ++moment) {
    PrepareTables(goal);
    int disturbances = 0;
    const Answer deleted = Solve(question, {}, [&](int poll) {
      if (poll == moment) DeleteTables(), ++disturbances;
    });
    AwaitJobs();
    const Answer late = Solve(question, {}, [&](int poll) {
      if (poll == moment) runtime_->scheduler.Block([&] { PrepareTables(goal), ++disturbances; });
    });
    EXPECT_EQ(disturbances, 2) << moment;
    for (const Answer& answer : {deleted, late}) {
      EXPECT_TRUE(answer.optimal());
      EXPECT_EQ(answer.length(), 76);
    }
  }
}

TEST_F(Disturbed, ColouringIsRightWhileItsTablesArriveAndAreDeleted) {
  for (const auto& [standard, metric, length] :
       {std::tuple(StandardGoal::kLast, Metric::kSlides, 17),
        {StandardGoal::kDiagonals, Metric::kTiles, 24}}) {
    const Goal goal({4, 4}, standard);
    const Conditions reference{goal, Named("bidirectional"), metric},
        tested{goal, Named("colouring"), metric};
    const auto check = [&, length = length](const std::function<void(int)>& disturb) {
      const Board board = RandomWalk(goal.Example(), length, random_);
      const Answer answer = Solve({board, tested}, {}, disturb);
      EXPECT_TRUE(answer.optimal());
      EXPECT_EQ(answer.length(), Solve({board, reference}, {}, [](int) {}).length());
    };
    // A hard board has the first tables built, which are all that fit this test's time.
    const Question hard{RandomBoard(goal, random_), tested};
    while (std::ranges::count(runtime_->tables.List(false), true, &TableInfo::in_memory) < 3 &&
           !HasFailure()) {
      Solve(hard, {.nodes = 100'000}, [](int) {});
      AwaitJobs();
      check([](int) {});
    }
    for (int i = 0; i < 20; ++i) check([](int) {});
    check([&](int poll) {
      if (poll == 0) DeleteTables();
    });
    AwaitJobs();
    DeleteTables();
  }
}

TEST_F(Disturbed, IdastarSelectsViewsFromTablesThatWereDeleted) {
  const Board goal = SolvedBoard({6, 3});
  PrepareTables(goal);
  const Question question{ParseBoard("0 17 16 15 14 13/12 11 10 9 8 7/6 5 4 3 2 1"),
                          {goal, Named("idastar")}};
  const Answer answer = Solve(question, {.nodes = 1e7}, [&](int poll) {
    if (poll == 0) DeleteTables();
  });
  EXPECT_EQ(answer.limit, Limit::kNodes);
}

}  // namespace
}  // namespace puzzle::daemon
