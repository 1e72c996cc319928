// What every engine that proves the shortest must do, and what is particular to the two floods.
#include <gtest/gtest.h>

#include "engines/flood/flood.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::flood {
namespace {

int Shortest(const std::string& engine, const Board& board, const Board& goal) {
  TestHost host;
  host.Solve(LoadEngine(engine), board, goal);
  return host.proven_length();
}

class Prover : public testing::TestWithParam<std::string> {};

TEST_P(Prover, AgreesWithPlainSearchOnEverySmallBoard) {
  for (const Board& goal : {SolvedBoard({2, 3}), ParseBoard("1 0 2/3 4 5"), SolvedBoard({2, 2}),
                            SolvedBoard({1, 7}), ParseBoard("1 2 0 3 4")}) {
    for (const auto& [board, distance] : AllBoards(goal)) {
      ASSERT_EQ(Shortest(GetParam(), board, goal), distance) << board.ToString();
    }
  }
}

TEST_P(Prover, AgreesWithPlainSearchOnSamplesOf3x3) {
  const Board goal = SolvedBoard({3, 3}, StandardGoal::kSnail);
  const std::vector<Known> boards = AllBoards(goal);
  for (size_t i = 0; i < boards.size(); i += 9001) {
    const auto& [board, distance] = boards[boards.size() - 1 - i];
    ASSERT_EQ(Shortest(GetParam(), board, goal), distance) << board.ToString();
  }
}

TEST_P(Prover, AgreesWithIdaStarOnEverySizeAndGoal) {
  Random random(4);
  for (const Size size : {Size{4, 4}, {5, 3}, {2, 9}, {5, 5}, {13, 2}, {10, 10}, {100, 100}}) {
    for (int i = 0; i < 3; ++i) {
      const Board goal = RandomBoard(SolvedBoard(size), random);
      const Board board = RandomWalk(goal, GetParam() == "bfs" ? 10 : 20, random);
      const int length = Shortest(GetParam(), board, goal);
      ASSERT_GE(length, 0);
      ASSERT_EQ(length,
                Shortest(GetParam() == "idastar" ? "bidirectional" : "idastar", board, goal));
    }
  }
}

TEST_P(Prover, StoppedAtAnyPollLeavesTrueBounds) {
  const Board board = ParseBoard("3 1 2/4 5 6/7 8 0");
  for (uint64_t polls = 0;; ++polls) {
    TestHost host({.polls = polls});
    ASSERT_EQ(host.Solve(LoadEngine(GetParam()), board, SolvedBoard({3, 3})), PUZZLE_OK);
    ASSERT_LE(host.lower_bound(), 16);
    ASSERT_LE(host.polls(), polls + 3);
    if (host.proven_length() == 16) break;
  }
}

INSTANTIATE_TEST_SUITE_P(, Prover, testing::Values("bfs", "bidirectional", "idastar"),
                         [](const auto& info) { return info.param; });

TEST(Flood, CountsTheBoardsAtEachDepth) {
  // The counts of published exhaustive searches, with the blank at home in a corner.
  const std::vector<std::pair<Size, std::vector<uint64_t>>> counts = {
      {{2, 2}, {1, 2, 2, 2, 2, 2, 1}},
      {{2, 3}, {1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1}},
      {{2, 4}, {1,    2,    3,    6,   10,  14,  19,  28,   42,   61,   85,   119,  161,
                215,  293,  396,  506, 632, 788, 985, 1194, 1414, 1664, 1884, 1999, 1958,
                1770, 1463, 1076, 667, 361, 190, 88,  39,   19,   7,    1}},
      {{3, 3}, {1,     2,     4,     8,     16,    20,   39,   62,   116,   152,   286,
                396,   748,   1024,  1893,  2512,  4485, 5638, 9529, 10878, 16993, 17110,
                23952, 20224, 24047, 15578, 14560, 6274, 3910, 760,  221,   2}}};
  for (const auto& [size, expected] : counts) {
    const TestHost host;
    const Position goal = SolvedPosition(size, 0);
    const auto count = [](auto&& flood) {
      std::vector<uint64_t> layers;
      for (; flood.layer_size(Side::kGoal) > 0; flood.Grow(Side::kGoal)) {
        layers.push_back(flood.layer_size(Side::kGoal));
      }
      return layers;
    };
    EXPECT_EQ(count(Flood<DensePacking<uint64_t, 4>>(host.host(), goal, Metric::kTiles, false)),
              expected);
    if (size.cells() == 9) continue;  // The other packings are slow without optimisation.
    EXPECT_EQ(count(Flood<SparsePacking>(host.host(), goal, Metric::kTiles, false)), expected);
  }
}

TEST(Flood, NodeCountsAreItsFingerprint) {
  for (const auto& [engine, nodes] : {std::pair("bfs", 302399), {"bidirectional", 17272}}) {
    TestHost host;
    host.Solve(LoadEngine(engine), ParseBoard("8 6 7/2 5 4/3 0 1"), SolvedBoard({3, 3}));
    EXPECT_EQ(host.proven_length(), 31);
    EXPECT_EQ(host.nodes(), nodes);
  }
}

TEST(Flood, TestsEachBoardWhereTheSolvedOnesAreTooManyToList) {
  const Goal goal({40, 40}, StandardGoal::kTopRow);
  Board board = goal.Example();
  board.Replay(Moves(39, Move::kUp));
  board.Replay(ParseLetters("LLLDDR"));
  for (const auto& [metric, length] : {std::pair(Metric::kTiles, 7), {Metric::kSlides, 4}}) {
    TestHost host({.metric = metric});
    host.Solve(LoadEngine("bidirectional"), board, goal);
    EXPECT_EQ(host.proven_length(), length);
  }
}

TEST(Flood, StaysRightAcrossManySplitsOfItsMap) {
  // One of the hardest 5x2 boards: the search visits all 1,814,400.
  const Board goal = SolvedBoard({5, 2});
  const Board board = ParseBoard("0 5 3 2 1/9 4 8 7 6");
  EXPECT_EQ(Shortest("bfs", board, goal), 55);
}

TEST(Flood, EndsWithABoundWhenMemoryRunsOut) {
  Random random(5);
  for (const Size size : {Size{4, 4}, {5, 5}, {30, 30}}) {
    for (const uint64_t bytes : {1 << 10, 100 << 10, 12 << 20}) {
      TestHost host({.memory_bytes = bytes});
      const Board goal = SolvedBoard(size);
      EXPECT_EQ(host.Solve(LoadEngine("bfs"), RandomBoard(goal, random), goal),
                PUZZLE_OUT_OF_MEMORY);
      EXPECT_FALSE(host.solution());
    }
  }
}

}  // namespace
}  // namespace puzzle::flood
