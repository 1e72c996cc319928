// Solving, and all that is built on it, against brute force.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "daemon/host/failure.h"
#include "daemon/solving/analysis.h"
#include "daemon/solving/generator.h"
#include "daemon/solving/hint.h"
#include "daemon/solving/scramble.h"
#include "daemon/solving/solutions.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/goal.h"
#include "tests/daemon/fixture.h"
#include "tests/support/boards.h"

namespace puzzle::daemon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Distances = std::map<std::vector<Tile>, int>;

void ListByBruteForce(const Board& board, const Distances& distances, const std::string& path,
                      std::vector<std::string>& solutions) {
  const int distance = distances.at(board.tiles());
  if (distance == 0) solutions.push_back(path);
  for (const Move move : ParseLetters("DLRU")) {
    if (Board next = board; next.Slide(move) && distances.at(next.tiles()) < distance) {
      ListByBruteForce(next, distances, path + Letter(move), solutions);
    }
  }
}

Play PlayOf(const Board& board, const Moves& moves) {
  return ReadMoves(board, Letters(moves), Notation::kBlank);
}

class Solving : public CoreTest {
 protected:
  Answer Solve(const Question& question, Allowance limits = {}) {
    return InJob([&](RequestContext& context) { return Search(context, question).Run(); }, limits);
  }

  std::vector<Board> Generate(const BoardSpec& spec) {
    return InJob([&](RequestContext& context) {
      std::vector<Board> boards;
      Generator generator(context, spec);
      while (auto board = generator.Next()) boards.push_back(*board);
      return boards;
    });
  }

  // Calls check(context, question, distances) for all of 2x3, and for a sample of 3x3.
  template <typename Check>
  void ForSmallBoards(const Check& check) {
    for (const auto& [goal, stride] :
         {std::pair(SolvedBoard({2, 3}), 1), {SolvedBoard({3, 3}, StandardGoal::kSnail), 1801}}) {
      const Distances distances = AllDistances(goal);
      int index = 0;
      for (const auto& [tiles, distance] : distances) {
        if (index++ % stride != 0) continue;
        const Question question{{goal.size(), std::vector<uint32_t>(tiles.begin(), tiles.end())},
                                {goal}};
        InJob([&](RequestContext& context) { check(context, question, distances); });
        ASSERT_FALSE(HasFailure()) << question.board.ToString();
      }
    }
  }

  Random random_{6};
};

TEST_F(Solving, EveryTargetEndsAsSoonAsItIsMet) {
  const Board goal = SolvedBoard({3, 3});
  const Board board = ParseBoard("8 6 7/2 5 4/3 0 1");
  for (const char* engine : {"auto", "bfs", "bidirectional", "idastar"}) {
    const Answer none = Solve({board, {goal, Named(engine)}, {.max_length = 30}});
    EXPECT_EQ(none.lower_bound, 31);
    EXPECT_EQ(none.limit, Limit::kNone);
    EXPECT_LE(Solve({board, {goal, Named(engine)}, {.max_length = 32}}).length(), 32);
  }
  const Board big_goal = SolvedBoard({9, 8}, StandardGoal::kSnail);
  const Board big = RandomBoard(big_goal, random_);
  const Answer first = Solve({big, {big_goal, nullptr}, {.factor = kForever}});
  EXPECT_TRUE(Solves(big, first.solution->moves, big_goal));
  EXPECT_EQ(first.limit, Limit::kNone);
  const Answer close = Solve({big, {big_goal, nullptr}, {.factor = 2}}, {.seconds = 60});
  EXPECT_LE(close.length(), 2 * close.lower_bound);
}

TEST_F(Solving, EachLimitIsNamedAndLeavesBounds) {
  const Board goal = SolvedBoard({7, 7});
  const Board board = RandomBoard(goal, random_);
  EXPECT_EQ(Solve({board, {goal, Named("idastar")}}, {.seconds = 0.02}).limit, Limit::kTime);
  const auto in_little_memory = [&](RequestContext& context) {
    context.LimitWorkingMemory(1 << 20);
    return Search(context, {board, {goal, Named("bfs")}}).Run();
  };
  EXPECT_EQ(InJob(in_little_memory).limit, Limit::kMemory);
  const Answer answer = Solve({board, {goal}}, {.nodes = 200'000});
  EXPECT_EQ(answer.limit, Limit::kNodes);
  EXPECT_GT(answer.lower_bound, 150);
  EXPECT_TRUE(Solves(board, answer.solution->moves, goal));
  EXPECT_FALSE(answer.optimal());
}

TEST_F(Solving, OneEngineProvesWhatAnotherFound) {
  const Question question{.board = ParseBoard("3 1 2/4 5 6/7 8 0"),
                          .conditions = {SolvedBoard({3, 3})}};
  Question seeded = question;
  seeded.known = Solve(question).solution->moves;
  seeded.conditions.engine = Named("bidirectional");
  const Answer answer = Solve(seeded);
  EXPECT_TRUE(answer.optimal());
  EXPECT_EQ(answer.solution->moves, seeded.known);
  seeded.known.pop_back();
  EXPECT_THROW(Solve(seeded), Failure);
}

TEST_F(Solving, HintsAreExact) {
  ForSmallBoards([](RequestContext& context, const Question& question, const Distances& distances) {
    const int distance = distances.at(question.board.tiles());
    const Hint hint = GiveHint(context, question);
    auto rated = hint.moves.begin();
    for (const Move move : kMoves) {
      Board next = question.board;
      if (distance == 0 || !next.Slide(move)) continue;
      ASSERT_NE(rated, hint.moves.end());
      const int left = distances.at(next.tiles());
      EXPECT_EQ(
          std::tuple(rated->push.move, rated->tile, rated->lower_bound, rated->upper_bound,
                     rated->best),
          std::tuple(move, next.tiles()[question.board.blank()], left, left, left < distance));
      ++rated;
    }
    EXPECT_EQ(rated, hint.moves.end());
  });
}

TEST_F(Solving, FollowingHintsOnABigBoardArrives) {
  Question question{.board = RandomBoard(SolvedBoard({6, 6}), random_),
                    .conditions = {SolvedBoard({6, 6})}};
  question.known =
      Solve({question.board, {question.conditions.goal, nullptr}, {.factor = kForever}})
          .solution->moves;
  while (!question.conditions.goal.IsReached(question.board)) {
    const Hint hint =
        InJob([&](RequestContext& context) { return GiveHint(context, question); }, {.nodes = 500});
    const Moves& moves = hint.answer.solution->moves;
    ASSERT_LE(moves.size(), question.known.size());
    ASSERT_TRUE(std::ranges::find(hint.moves, Push{moves[0]}, &RatedMove::push)->best);
    question.board.Slide(moves[0]);
    question.known.assign(moves.begin() + 1, moves.end());
  }
}

TEST_F(Solving, AnalysisFindsEveryMistake) {
  ForSmallBoards(
      [&](RequestContext& context, const Question& question, const Distances& distances) {
        Moves moves;
        std::deque<Mistake> mistakes;
        const bool to_the_end = random_.Below(2) == 0;
        for (Board board = question.board;
             to_the_end ? !question.conditions.goal.IsReached(board) : moves.size() < 12;) {
          Board next = board;
          const Move move = kMoves[random_.Below(4)];
          if (!next.Slide(move)) continue;
          const bool away = distances.at(next.tiles()) > distances.at(board.tiles());
          if (away && random_.Below(4) > 0) continue;
          moves.push_back(move);
          if (away) mistakes.push_back({static_cast<int>(moves.size()), 2});
          board = next;
        }
        const Analysis analysis = Analyze(context, question, PlayOf(question.board, moves));
        const int distance = distances.at(question.board.tiles());
        const int excess = 2 * std::ssize(mistakes);
        EXPECT_EQ(analysis.mistakes, mistakes);
        EXPECT_EQ(std::tuple(analysis.lower_bound, analysis.upper_bound, analysis.min_excess,
                             analysis.max_excess, analysis.unjudged_moves),
                  std::tuple(distance, distance, excess, excess, 0));
      });
}

TEST_F(Solving, AnalysisCutShortClaimsOnlyWhatIsTrue) {
  const Question question{ParseBoard("8 6 7/2 5 4/3 0 1"),
                          {SolvedBoard({3, 3}), Named("bidirectional")}};
  const Moves moves =
      Solve({question.board, {question.conditions.goal, Named("anytime")}, {.factor = kForever}})
          .solution->moves;
  const auto analyze = [&](RequestContext& context) {
    return Analyze(context, question, PlayOf(question.board, moves));
  };
  const Analysis whole = InJob(analyze);
  for (int doublings = 0; doublings < 16; ++doublings) {
    const double nodes = 1 << doublings;
    const Analysis part = InJob(analyze, {.nodes = nodes});
    EXPECT_TRUE(
        std::ranges::includes(whole.mistakes, part.mistakes, {}, &Mistake::move, &Mistake::move));
    EXPECT_TRUE(part.min_excess <= whole.min_excess && whole.max_excess <= part.max_excess);
    EXPECT_TRUE(part.lower_bound <= 31 && 31 <= part.upper_bound);
    EXPECT_EQ(part.limit, part.unjudged_moves > 0 ? Limit::kNodes : Limit::kNone);
  }
}

TEST_F(Solving, AHopelessFirstBoardLeavesTimeAndNodesForTheEndOfTheGame) {
  UseFakeClock(/*seconds_per_node=*/1e-5);
  const Question question{RandomBoard(SolvedBoard({6, 6}), random_), {SolvedBoard({6, 6})}};
  const Answer first =
      Solve({question.board, {question.conditions.goal, nullptr}, {.factor = kForever}});
  const Play play = PlayOf(question.board, first.solution->moves);
  for (const Allowance limits : {Allowance{.nodes = 200'000}, {.seconds = 2}}) {
    const Analysis analysis =
        InJob([&](RequestContext& context) { return Analyze(context, question, play); }, limits);
    EXPECT_LT(analysis.unjudged_moves, first.length() - 25);
  }
}

TEST_F(Solving, ListsEveryShortestSolutionInOrder) {
  ForSmallBoards([](RequestContext& context, const Question& question, const Distances& distances) {
    std::vector<std::string> expected, listed;
    ListByBruteForce(question.board, distances, "", expected);
    ShortestSolutions solutions(context, question);
    while (const auto moves = solutions.Next()) listed.push_back(Letters(*moves));
    EXPECT_EQ(listed, expected);
    EXPECT_EQ(solutions.limit(), Limit::kNone);
  });
}

TEST_F(Solving, GeneratesUniformly) {
  const Board goal = SolvedBoard({3, 2});
  Distances counts = AllDistances(goal);
  counts.erase(goal.tiles());
  for (auto& [tiles, count] : counts) count = 0;
  constexpr int kEach = 100;
  for (const Board& board : Generate({{goal}, 359 * kEach, 7})) ++counts.at(board.tiles());
  double chi_squared = 0;
  for (const auto& [tiles, count] : counts)
    chi_squared += (count - kEach) * (count - kEach) / 100.0;
  // The central 99.8% for 358 degrees of freedom.
  EXPECT_GT(chi_squared, 281);
  EXPECT_LT(chi_squared, 446);
}

TEST_F(Solving, GeneratesEveryBoardOfALengthAndNoMore) {
  for (const Board& goal : {SolvedBoard({2, 3}), SolvedBoard({5, 1}), {SolvedBoard({3, 3})}}) {
    std::map<int, std::set<std::vector<Tile>>> layers;
    for (const auto& [board, distance] : AllBoards(goal)) layers[distance].insert(board.tiles());
    const int longest = layers.rbegin()->first;
    for (int length = goal.size().cells() == 9 ? 30 : 1; length <= longest; ++length) {
      const size_t count = layers[length].size();
      std::set<std::vector<Tile>> made;
      for (const Board& board : Generate({{goal}, count, 8, length})) made.insert(board.tiles());
      EXPECT_EQ(made, layers[length]);
      EXPECT_THAT([&] { Generate({{goal}, count + 1, 8, length}); },
                  ThrowsMessage<Failure>(HasSubstr("number only " + std::to_string(count))));
    }
    EXPECT_THAT([&] { Generate({{goal}, 1, 8, longest + 1}); },
                ThrowsMessage<Failure>(HasSubstr("more than " + std::to_string(longest))));
  }
}

TEST_F(Solving, GeneratesTheSameExactLengthsOnAnyEngineAndThreads) {
  for (const auto& [size, length] : {std::pair(Size{4, 3}, 27), {{4, 4}, 22}, {{7, 6}, 15}}) {
    const Board goal = SolvedBoard(size, StandardGoal::kSnail);
    options_.threads = 1;
    Restart();
    const std::vector<Board> boards = Generate({{goal, Named("bidirectional")}, 6, 9, length});
    options_.threads = 3;
    Restart();
    EXPECT_EQ(Generate({{goal}, 6, 9, length}), boards);
    EXPECT_EQ(boards.size(), 6);
    for (const Board& board : boards) {
      EXPECT_EQ(Solve({board, {goal}}).length(), length);
      EXPECT_EQ(std::ranges::count(boards, board), 1);
    }
  }
}

TEST_F(Solving, GeneratesLongLengthsOnLargeBoardsWithoutASearch) {
  for (const auto& [size, length] : {std::pair(Size{10, 10}, 200),
                                     {{10, 10}, 401},
                                     {{6, 6}, 90},
                                     {{13, 2}, 80},
                                     {{30, 30}, 2000}}) {
    const Board goal = SolvedBoard(size);
    const std::vector<Board> boards = Generate({{goal}, 3, 1, length, {.nodes = 100'000}});
    EXPECT_EQ(boards.size(), 3) << size.ToString();
    for (const Board& board : boards) {
      EXPECT_EQ(LinearConflictDistance(Canonicalize(board, goal).position), length);
    }
  }
}

TEST_F(Solving, AScrambleEndsAtItsDistance) {
  RequestContext context(*runtime_);
  for (const auto& [size, distance] :
       {std::pair(Size{4, 4}, 1), {{4, 4}, 46}, {{8, 2}, 41}, {{10, 10}, 90}}) {
    const Board goal = SolvedBoard(size, StandardGoal::kSnail);
    const Position solved = SolvedPosition(size, goal.blank());
    const Moves outwards = ScrambleOutwards(context, solved, distance, random_).value();
    EXPECT_EQ(outwards.size(), distance);
    for (const Moves& walk :
         {outwards, Scramble(context, solved, distance, size.cells() < 25, random_)}) {
      Board board = goal;
      ASSERT_EQ(board.Replay(walk), walk.size());
      EXPECT_EQ(LinearConflictDistance(Canonicalize(board, goal).position), distance);
    }
  }
}

}  // namespace
}  // namespace puzzle::daemon
