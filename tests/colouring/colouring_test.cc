// The colouring engine against known counts of boards, and against the bidirectional engine.
#include <gtest/gtest.h>
#define HWY_WANT_AVX3_DL  // Otherwise Highway leaves it out of its list of targets.
#include <hwy/targets.h>

#include "engines/colouring/kernel.h"
#include "engines/colouring/table_builder.h"
#include "engines/flood/flood.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::colouring {
namespace {

using enum StandardGoal;
using enum Metric;
using Counts = std::vector<uint64_t>;

struct Depths {
  Size size;
  StandardGoal goal;
  Metric metric;
  Counts counts;  // The boards at each distance. Tiles of one class count as the same.
};

// Those for kLast are published (lightln2's SlidingTilesSolver). The others are from a separate
// breadth-first search.
const std::vector<Depths>& KnownDepths() {
  static const std::vector<Depths> known = {
      {{2, 3}, kLast, kSlides, {1,  3,  4,  6,  8,  12, 15, 18, 22, 30, 36,
                                45, 42, 30, 28, 24, 18, 9,  5,  3,  1}},
      {{2, 4}, kLast, kSlides, {1,    4,    6,    12,  18,   36,   53,   96,   136,
                                232,  324,  544,  728, 1064, 1366, 1928, 2321, 2780,
                                2884, 2436, 1825, 800, 368,  140,  50,   8}},
      {{3, 3}, kLast, kSlides, {1,     4,     8,     16,   32,   64,    127,   244,   454,
                                856,   1576,  2854,  5117, 8588, 13466, 19739, 26558, 31485,
                                30985, 23494, 11751, 3390, 589,  41,    1}},
      {{4, 4}, kCheckerboard, kTiles, {1,     2,    4,    10,   24,   54,   107,  208,  413,
                                       790,   1390, 2266, 3457, 4966, 6738, 8370, 9644, 10332,
                                       10351, 9498, 8261, 6896, 5557, 4302, 3073, 2180, 1443,
                                       1012,  669,  418,  262,  138,  72,   36,   14,   2}},
      {{4, 4}, kCheckerboard, kSlides, {1,    6,    18,    54,    162,   480,   1332,
                                        3174, 6375, 10752, 15410, 17455, 16669, 12676,
                                        8502, 5095, 2842,  1315,  463,   144,   35}},
      {{4, 4}, kTopRow, kTiles, {12,    4,     6,     10,    22,    50,    80,    114,
                                 176,   312,   542,   862,   1286,  1928,  2828,  3958,
                                 5470,  7554,  10120, 13098, 16310, 20080, 24068, 28102,
                                 31480, 34472, 36702, 38622, 38622, 36986, 34246, 30944,
                                 26680, 21918, 17318, 13296, 9540,  6506,  4196,  2570,
                                 1492,  842,   430,   212,   70,    20,    4}},
      {{4, 4}, kTopRow, kSlides, {12,    4,     12,    36,    108,   116,   260,
                                  668,   1308,  2036,  3988,  7108,  11512, 17768,
                                  26680, 38432, 48220, 61276, 68352, 67920, 62440,
                                  48632, 34064, 14840, 7008,  1208,  140,   12}},
      {{3, 3}, kRows, kTiles, {1,   2,   4,   8,   16,  20,  39,  60,  106, 122, 198, 219, 341, 362,
                               515, 442, 575, 455, 515, 337, 338, 170, 133, 40,  17,  3,   2}},
      {{3, 3},
       kRows,
       kSlides,
       {1, 4, 8, 16, 32, 64, 117, 186, 284, 441, 601, 760, 853, 765, 544, 267, 92, 5}},
      {{3, 3}, kFringe, kTiles, {1,  2,  3,  4,  7,  10, 20, 24, 37, 38, 51,
                                 50, 67, 44, 46, 30, 29, 16, 16, 6,  3}},
      {{3, 3}, kFringe, kSlides, {1, 4, 7, 11, 20, 38, 49, 77, 87, 75, 60, 37, 22, 11, 5}},
      {{3, 3}, kSplitFringe, kTiles, {1,    2,    4,    8,    16,   20,  39,   62,   114,
                                      145,  252,  303,  508,  590,  945, 1028, 1514, 1374,
                                      1819, 1512, 1811, 1178, 1105, 459, 264,  39,   8}},
      {{3, 3}, kSplitFringe, kSlides, {1,   4,    8,    16,   32,   64,   121,  211, 357, 595,
                                       937, 1393, 1973, 2352, 2517, 2288, 1561, 619, 67,  4}},
      {{3, 3}, kDiagonals, kTiles, {1,    2,   4,   8,   16,   20,   39,   62,   114,  146,
                                    260,  326, 561, 664, 1081, 1164, 1696, 1532, 1949, 1462,
                                    1573, 912, 826, 344, 248,  74,   31,   4,    1}},
      {{3, 3}, kDiagonals, kSlides, {1,    4,    8,    16,   32,   64,   125,  234, 398, 673,
                                     1085, 1639, 2256, 2533, 2417, 1965, 1135, 451, 74,  10}},
      {{3, 3},
       kCheckerboard,
       kTiles,
       {1, 2, 4, 8, 16, 20, 39, 58, 87, 74, 94, 70, 74, 32, 26, 14, 9, 2}},
      {{3, 3}, kCheckerboard, kSlides, {1, 4, 8, 16, 32, 61, 100, 120, 113, 81, 57, 28, 9}},
      {{4, 3}, kFringe, kTiles, {1,    2,    4,    8,    16,   26,   45,   87,   146,
                                 228,  354,  512,  712,  950,  1228, 1531, 1861, 2124,
                                 2302, 2427, 2448, 2349, 2086, 1783, 1446, 1097, 773,
                                 520,  329,  180,  97,   33,   10,   3,    2}},
      {{4, 3}, kFringe, kSlides, {1,    5,    12,   26,   57,   138,  286, 497, 932, 1573, 2435,
                                  3228, 4213, 4168, 3913, 2923, 2054, 882, 306, 69,  2}},
      {{4, 3}, kCheckerboard, kTiles, {1,   2,   4,   9,   20,  37,  63,  118, 201,
                                       314, 433, 545, 644, 673, 646, 567, 451, 323,
                                       211, 132, 73,  41,  18,  9,   7,   2}},
      {{4, 3},
       kCheckerboard,
       kSlides,
       {1, 5, 12, 30, 72, 176, 369, 649, 879, 1017, 922, 688, 420, 204, 74, 20, 6}},
  };
  return known;
}

Position SolvedFor(const Goal& goal) { return ToPosition(goal.Example(), goal); }

struct Table {
  Table(const Colouring& colouring, int threads) : words(Ranking(Graph(colouring)).bytes() / 4) {
    layers = FillTable(colouring, TestHost({.threads = threads}).host(), words.data());
  }

  std::vector<uint32_t> words;
  Counts layers;
};

int Shortest(const char* engine, const Board& board, const Goal& goal, TestLimits limits) {
  TestHost host(limits);
  host.Solve(LoadEngine(engine), board, goal);
  return host.proven_length();
}

TEST(Depths, AFloodFromTheGoalCountsTheKnownBoards) {
  for (const auto& [size, goal, metric, expected] : KnownDepths()) {
    const TestHost host;
    const Position solved = SolvedFor({size, goal});
    flood::Flood<flood::DensePacking<uint64_t, 4>> flood(host.host(), solved, metric, false);
    Counts counts;
    for (; flood.layer_size(flood::Side::kGoal) > 0; flood.Grow(flood::Side::kGoal)) {
      counts.push_back(flood.layer_size(flood::Side::kGoal));
    }
    EXPECT_EQ(counts, expected) << Goal(size, goal).ToString();
  }
}

TEST(Depths, TheTableBuilderCountsThemWhereANodeIsABoard) {
  for (const auto& [size, goal, metric, expected] : KnownDepths()) {
    const std::vector<Ending> endings = EndingsOf(SolvedFor({size, goal}), metric);
    if (endings.size() == 1) {
      EXPECT_EQ(Table(endings[0].colouring, 1).layers, expected) << Goal(size, goal).ToString();
    }
  }
}

TEST(Depths, ExactTablesGiveThemForEveryBoard) {
  for (const auto& [size, standard, metric, expected] : KnownDepths()) {
    const Goal named(size, standard);
    std::vector<uint32_t> tiles(named.cells().begin(), named.cells().end());
    if (standard == kTopRow || CountArrangements(named.cells()) > 50'000) continue;
    const Goal goal(size, tiles);
    TestHost({.metric = metric}).Prepare(LoadEngine("colouring"), goal);
    Counts counts(expected.size());
    std::ranges::sort(tiles);
    do {
      const Board board(size, tiles, Numbering::kMayRepeat);
      if (IsSolvable(board, goal))
        ++counts.at(Shortest("colouring", board, goal, {.metric = metric}));
    } while (std::next_permutation(tiles.begin(), tiles.end()));
    EXPECT_EQ(counts, expected) << goal.ToString();
  }
}

TEST(TableBuilder, GivesTheSameBytesOnEveryInstructionSetAndThreadCount) {
  const std::vector<uint32_t> wide = {0, 1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
                                      3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 1};
  for (const Goal& goal : {Goal({4, 4}, kCheckerboard), Goal({3, 3}, kLast), Goal({16, 2}, wide)}) {
    for (const Metric metric : {kTiles, kSlides}) {
      const Colouring colouring = EndingsOf(SolvedFor(goal), metric).back().colouring;
      const Table expected(colouring, 3);
      for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(Table(colouring, 1).words == expected.words) << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(Kernel, ExpandsAsFollowDoes) {
  Random random(1);
  for (const Size size : {Size{2, 2}, {5, 5}, {16, 2}, {8, 4}}) {
    for (const Metric metric : {kTiles, kSlides}) {
      const Goal goal(size, kLast);
      const Ending ending = EndingsOf(ToPosition(RandomBoard(goal, random), goal), metric).back();
      const Graph graph(ending.colouring);
      const int side = graph.NodeOf(ending.cells, 0) ? 0 : 1;
      const Node node = graph.NodeOf(ending.cells, side).value();
      constexpr int kStride = 2 * Batch::kPadding, kWords = Batch::kFirstPlane + kMaxPlanes;
      std::vector<uint32_t> words(size_t{2} * kWords * kStride);
      const Batch parents{words.data(), kStride, kWords, 1};
      Batch children{parents.column(kWords), kStride, kWords};
      parents.Set(0, kMaxPlanes, node);
      Expand(graph, side, parents, children);
      int count = 0;
      for (const Step& step : graph.side(side).steps) {
        const Node child = Follow(step, node);
        if (child.place == kNoPlace || child.place == node.back) continue;
        EXPECT_EQ(children.Get(count++, kMaxPlanes).planes, child.planes);
      }
      EXPECT_EQ(children.count, count);
    }
  }
}

TEST(Colouring, AgreesWithBidirectionalWithoutTablesOnOneThreadOrSeveral) {
  Random random(2);
  for (const Size size : {Size{4, 4}, {5, 5}, {16, 2}, {4, 8}}) {
    for (const StandardGoal standard : {kSnail, kFringe, kTopRow}) {
      for (const Metric metric : {kTiles, kSlides}) {
        const Goal goal(size, standard);
        Board board = goal.Example();
        const int length = metric == kSlides ? 10 : 18;
        while (Shortest("bidirectional", board, goal, {.metric = metric}) < length) {
          board = RandomWalk(board, 1, random);
        }
        for (const int threads : {1, 3}) {
          EXPECT_EQ(Shortest("colouring", board, goal, {.threads = threads, .metric = metric}),
                    length)
              << board.ToString() << " to " << goal.ToString();
        }
      }
    }
  }
}

TEST(Colouring, StoppedAtAnyPollLeavesTrueBounds) {
  const Board board = ParseBoard("5 6 1 4/9 7 2 8/14 15 3 11/13 10 0 12");
  const Goal goal({4, 4}, kLast);
  const int length = Shortest("bidirectional", board, goal, {.metric = kSlides});
  for (uint64_t polls = 0;; polls += 1 + polls / 4) {
    TestHost host({.polls = polls, .metric = kSlides});
    ASSERT_EQ(host.Solve(LoadEngine("colouring"), board, goal), PUZZLE_OK);
    ASSERT_LE(host.lower_bound(), length);
    if (host.proven_length() == length) break;
  }
}

// The order of a node's children depends on the length of a vector, so this uses the portable one.
TEST(Colouring, NodeCountsAreItsFingerprint) {
  hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
  TestHost host({.metric = kSlides});
  host.Solve(LoadEngine("colouring"), ParseBoard("5 6 1 4/9 7 2 8/14 15 3 11/13 10 0 12"),
             {{4, 4}, kLast});
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_EQ(std::pair(host.proven_length(), host.nodes()), std::pair(12, uint64_t{597783}));
}

TEST(Colouring, FinishesInItsLeastMemory) {
  const Goal goal({5, 5}, kTopRow);
  const Position position = SolvedFor(goal);
  const puzzle_problem problem = ToProblem(position, kTiles);
  const Board board =
      ParseBoard("3 2 7 18 15/1 21 11 24 4/19 22 6 5 10/8 17 12 16 9/13 14 23 20 0");
  EXPECT_EQ(Shortest("colouring", board, goal,
                     {.threads = 3, .memory_bytes = LoadEngine("colouring").min_memory(&problem)}),
            Shortest("bidirectional", board, goal, {}));
}

}  // namespace
}  // namespace puzzle::colouring
