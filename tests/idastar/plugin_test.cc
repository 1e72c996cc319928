// Drives idastar.so through the plugin ABI.

#include <gtest/gtest.h>

#include "engines/puzzle/canonical.h"
#include "engines/puzzle/goal.h"
#include "tests/idastar/positions.h"
#include "tests/idastar/table_hook.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::idastar {
namespace {

const puzzle_engine& Engine() { return LoadEngine("idastar"); }

int Length(const Board& board, const Board& goal, const TestLimits& limits = {}) {
  TestHost host(limits);
  EXPECT_EQ(host.Solve(Engine(), board, goal), PUZZLE_OK);
  return host.proven_length();
}

int BidirectionalLength(const Board& board, const Board& goal) {
  TestHost host;
  host.Solve(LoadEngine("bidirectional"), board, goal);
  return host.proven_length();
}

TEST(Idastar, SolvesEvery3x3) {
  const Board goal = SolvedBoard({3, 3});
  ASSERT_EQ(TestHost().Prepare(Engine(), goal), PUZZLE_OK);
  const std::vector<Known> boards = AllBoards(goal);
  ASSERT_EQ(boards.size(), 181'440);
  for (const auto& [board, distance] : boards) {
    ASSERT_EQ(Length(board, goal), distance) << board.ToString();
  }
  EXPECT_EQ(TestHost().Estimate(Engine(), boards.back().board, goal), 0);
}

TEST(Idastar, SolvesEveryTinyBoardWithAndWithoutItsTable) {
  for (const Size size : {Size{2, 1}, {1, 7}, {2, 2}, {2, 3}}) {
    for (int home = 0; home < size.cells(); ++home) {
      const Board goal = GoalWithBlankAt(size, home);
      for (int round = 0; round < 2; ++round) {
        for (const auto& [board, distance] : AllBoards(goal)) {
          ASSERT_EQ(Length(board, goal), distance) << board.ToString();
        }
        ASSERT_EQ(TestHost().Prepare(Engine(), goal), PUZZLE_OK);
      }
    }
  }
}

TEST(Idastar, AgreesWithBidirectionalSearchOnItsStrongTables) {
  Random random(1);
  for (const Board& goal : {SolvedBoard({5, 2}), GoalWithBlankAt({5, 2}, 2)}) {
    ASSERT_EQ(TestHost({.threads = 2}).Prepare(Engine(), goal), PUZZLE_OK);
    for (int i = 0; i < 20; ++i) {
      const Board board = RandomBoard(goal, random);
      EXPECT_EQ(Length(board, goal), BidirectionalLength(board, goal)) << board.ToString();
    }
  }
}

TEST(Idastar, AgreesWithBidirectionalSearchOnAnySizeAndGoal) {
  Random random(2);
  for (const Size size : {Size{2, 9}, {12, 2}, {8, 3}, {4, 6}, {5, 5}, {6, 6}, {13, 2}, {10, 10}}) {
    for (int i = 0; i < 6; ++i) {
      const Board goal = RandomBoard(SolvedBoard(size), random);
      const Board board = RandomWalk(goal, 20, random);
      EXPECT_EQ(Length(board, goal, {.threads = 1 + i % 2}), BidirectionalLength(board, goal))
          << board.ToString() << " to " << goal.ToString();
    }
  }
}

TEST(Idastar, TakesTheLargestBoards) {
  Random random(3);
  const Board goal = SolvedBoard({100, 100});
  Board board = goal;
  // Each of these moves takes a different tile one cell from home.
  for (int i = 0; i < 99; ++i) ASSERT_TRUE(board.Slide(Move::kUp) && board.Slide(Move::kLeft));
  EXPECT_EQ(Length(board, goal), 198);

  TestHost host({.threads = 2, .polls = 30});
  EXPECT_EQ(host.Solve(Engine(), RandomBoard(goal, random), goal), PUZZLE_OK);
  EXPECT_GT(host.lower_bound(), 600'000);
}

class IdastarOn5x2 : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(TestHost().Prepare(Engine(), goal_), PUZZLE_OK); }

  const Board goal_ = SolvedBoard({5, 2});
  // One of the hardest.
  const Board board_ = ParseBoard("0 5 3 2 1/9 4 8 7 6");
  static constexpr int kLength = 55;
};

TEST_F(IdastarOn5x2, SaysWhetherASolutionIsWithinALength) {
  for (int most = kLength - 5; most <= kLength + 3; ++most) {
    TestHost host({.upper_bound = most + 1, .first_solution = true});
    host.Solve(Engine(), board_, goal_);
    EXPECT_LE(host.lower_bound(), kLength);
    if (most < kLength) {
      EXPECT_FALSE(host.solution());
      EXPECT_GT(host.lower_bound(), most);
    } else {
      EXPECT_LE(host.solution().value().size(), most);
    }
  }
}

TEST_F(IdastarOn5x2, ReportsARefusalOfMemory) {
  TestHost host({.memory_bytes = 1000});
  EXPECT_EQ(host.Solve(Engine(), board_, goal_), PUZZLE_OUT_OF_MEMORY);
  EXPECT_LE(host.lower_bound(), kLength);
}

uint64_t MinMemory(const Board& board, const Board& goal) {
  const Position position = Canonicalize(board, goal).position;
  const auto problem = ToProblem(position, Metric::kTiles);
  return Engine().min_memory(&problem);
}

TEST_F(IdastarOn5x2, NeedsNoMoreThanItsMinMemory) {
  EXPECT_EQ(Length(board_, goal_, {.memory_bytes = MinMemory(board_, goal_)}), kLength);
}

TEST(Idastar, GoesOnWithOneThreadIfItHasOnlyItsMinMemory) {
  Random random(7);
  for (const Size size : {Size{6, 6}, {9, 9}, {100, 100}}) {
    const Board goal = SolvedBoard(size);
    const Board board = RandomBoard(goal, random);
    constexpr uint64_t kPolls = 5000;
    TestHost host({.threads = 8, .polls = kPolls, .memory_bytes = MinMemory(board, goal)});
    EXPECT_EQ(host.Solve(Engine(), board, goal), PUZZLE_OK);
    EXPECT_GT(host.polls(), kPolls);
  }
}

TEST(Idastar, LeavesTrueBoundsWhereverItIsStopped) {
  Random random(4);
  // The first has no tables, and the second has its quick ones.
  for (const auto& [size, walk] : {std::pair(Size{11, 6}, 70), {{5, 4}, 100}}) {
    const Board goal = SolvedBoard(size);
    const Board board = RandomWalk(goal, walk, random);
    TestHost first;
    first.Solve(WithTableHook(Engine(), BuildAtOnce), board, goal);
    const int length = first.proven_length();
    ASSERT_GT(length, 0);
    for (const int threads : {1, 2}) {
      for (uint64_t polls = 0, stops = 0;; polls += 1 + polls / 3, ++stops) {
        TestHost host({.threads = threads, .polls = polls});
        ASSERT_EQ(host.Solve(WithTableHook(Engine(), NeverBuild), board, goal), PUZZLE_OK);
        ASSERT_LE(host.lower_bound(), length);
        ASSERT_LE(host.polls(), polls + 16) << "it went on after poll " << polls;
        if (host.proven_length() < 0) continue;
        EXPECT_EQ(host.proven_length(), length);
        EXPECT_GT(stops, 8);
        break;
      }
    }
  }
}

TEST(Idastar, GivesUpAHopelessProofOnlyWhenItMay) {
  // A host whose clock always leaves a millisecond, so that the test does not depend on time.
  puzzle_engine hurried = Engine();
  hurried.solve = [](const puzzle_problem* problem, const puzzle_host* host) {
    puzzle_host copy = *host;
    copy.seconds_left = [](const puzzle_host*) { return 1e-3; };
    return Engine().solve(problem, &copy);
  };
  Random random(5);
  const Board goal = SolvedBoard({6, 6});
  const Board board = RandomBoard(goal, random);
  constexpr uint64_t kPolls = 500;
  TestHost may({.polls = kPolls, .flags = PUZZLE_MAY_GIVE_UP});
  TestHost may_not({.polls = kPolls});
  EXPECT_EQ(may.Solve(hurried, board, goal), PUZZLE_OK);
  EXPECT_EQ(may_not.Solve(hurried, board, goal), PUZZLE_OK);
  EXPECT_LT(may.polls(), kPolls);
  EXPECT_GT(may_not.polls(), kPolls);
}

TEST(Idastar, EstimatesMoreForHarderBoards) {
  Random random(6);
  const auto estimate = [&](Size size, int walk) {
    const Board goal = SolvedBoard(size);
    return TestHost().Estimate(Engine(), RandomWalk(goal, walk, random), goal);
  };
  EXPECT_GT(estimate({10, 10}, 20), 0);
  EXPECT_LT(estimate({10, 10}, 20), 0.01);
  EXPECT_LT(estimate({4, 4}, 1000), 1);
  EXPECT_LT(estimate({100, 1}, 90), 0.001);
  EXPECT_GT(estimate({5, 5}, 5000), 1);
  EXPECT_GT(estimate({10, 10}, 5000), 1e9);
}

}  // namespace
}  // namespace puzzle::idastar
