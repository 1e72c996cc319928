#include <absl/container/flat_hash_set.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "engines/patterns/automaton.h"
#include "engines/patterns/distance_walk.h"
#include "engines/patterns/duplicates.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::patterns {
namespace {

std::vector<uint32_t> MakeIndex(Size size, int max_tiles) {
  const TestHost host;
  std::vector<uint32_t> words(CohortIndex::Words(size, max_tiles));
  CohortIndex::Fill(size, max_tiles, host.host(), words.data());
  return words;
}

std::vector<uint32_t> MakeTable(const TableLayout& layout, const TestHost& host) {
  std::vector<uint64_t> wide(layout.bytes() / 8);
  FillPatternTable(layout, host.host(), wide.data());
  std::vector<uint32_t> words(layout.bytes() / 4);
  std::memcpy(words.data(), wide.data(), layout.bytes());
  return words;
}

std::vector<uint32_t> MakeAutomaton(Size size, size_t strings, const TestHost& host) {
  std::vector<uint32_t> words(Automaton::Words(size, strings));
  Automaton::Fill(size, strings, host.host(), words.data());
  return words;
}

// The cells that the blank reaches, found without Adjacency.
std::set<int> Reach(Size size, CellSet occupied, int blank) {
  std::set<int> seen = {blank};
  for (std::vector<int> open = {blank}; !open.empty();) {
    const int cell = open.back();
    open.pop_back();
    for (const Move move : kMoves) {
      const int next = size.Neighbor(cell, move);
      if (next >= 0 && (occupied & Only(next)) == 0 && seen.insert(next).second) {
        open.push_back(next);
      }
    }
  }
  return seen;
}

TEST(Placement, RanksEachPermutationOnce) {
  for (const int tiles : {1, 3, 6, 8}) {
    std::vector<int> cells = {0, 2, 3, 9, 15, 16, 23, 24};
    cells.resize(tiles);
    std::vector<int> uses(Factorial(tiles));
    do {
      Placement placement;
      for (int tile = 0; tile < tiles; ++tile) placement.Put(tile, cells[tile]);
      ++uses.at(placement.PermutationRank());
    } while (std::ranges::next_permutation(cells).found);
    EXPECT_EQ(std::ranges::count(uses, 1), Factorial(tiles));
  }
}

TEST(Placement, RanksTheExampleOfItsComment) {
  Placement placement;
  for (int tile = 0; const int cell : {7, 2, 9, 4}) placement.Put(tile++, cell);
  EXPECT_EQ(placement.PermutationRank(), 13);
}

TEST(Cohorts, AreTheRegionsOfEverySetAndTheIndexFindsThem) {
  for (const auto& [size, tiles] : {std::pair(Size{4, 3}, 6), {{5, 5}, 3}, {{9, 2}, 3}}) {
    const std::vector<uint32_t> words = MakeIndex(size, tiles + 1);
    const CohortIndex index(size, words.data());
    std::map<CellSet, int> covered;
    uint32_t cohort = 0;
    ForEachCohort(size, tiles, [&](CellSet occupied, CellSet region) {
      CellSet reached = 0;
      for (const int cell : Reach(size, occupied, FirstCell(region))) {
        reached |= Only(cell);
        EXPECT_EQ(index.Find(occupied, cell), cohort);
      }
      EXPECT_EQ(region, reached);
      covered[occupied] += std::popcount(region);
      ++cohort;
      return !testing::Test::HasFailure();
    });
    EXPECT_EQ(cohort, CountCohorts(size, tiles));
    EXPECT_EQ(covered.size(), CountCellSets(size.cells(), tiles));
    EXPECT_THAT(covered, testing::Each(testing::Pair(testing::_, size.cells() - tiles)));
  }
}

TEST(Cohorts, FitTheIndexOnEverySize) {
  for (int height = 2; height <= 5; ++height) {
    // The widest board has the most cohorts, and the thinnest the most regions.
    for (const int width : {16 / height, kMaxTableCells / height}) {
      const Size size{width, height};
      std::pair<CellSet, int> run;
      int most_regions = 0;
      ForEachCohort(size, MaxPatternTiles(size), [&](CellSet occupied, CellSet) {
        run = {occupied, occupied == run.first ? run.second + 1 : 1};
        most_regions = std::max(most_regions, run.second);
        return true;
      });
      EXPECT_LE(most_regions, 8) << size.ToString();
      const uint64_t cohorts = CountCohorts(size, MaxPatternTiles(size));
      EXPECT_LT(cohorts, 1 << (32 - CohortIndex::kRegionBits));
      EXPECT_LT(cohorts * Factorial(MaxPatternTiles(size)) * 2, uint64_t{1} << 32);
    }
  }
}

// Distances are right if they are 0 just at the goal, moves of other tiles keep them, and moves of
// the pattern's own change them by one. That some move leads down is how they are read.
TEST(PatternTable, HoldsItsLocalInvariants) {
  for (const char* drawing : {"_ab-aab", "aab-a_b-abb", "_aaa-bbaa-bbba", "aaabbbccc-a_dbddcee",
                              "_abbb-aaabc-dddcc-eedfc-eefff"}) {
    const Partition partition(drawing);
    const Size size = partition.size();
    const TableLayout layout(partition);
    const TestHost host;
    const std::vector<uint32_t> index = MakeIndex(size, partition.max_tiles());
    const std::vector<uint32_t> words = MakeTable(layout, host);
    const PatternTable table{&layout, CohortIndex(size, index.data()), words.data()};
    Random random(1);
    for (const Pattern& pattern : layout.patterns()) {
      Placement placement = pattern.home;
      int blank = partition.blank_home();
      for (int step = 0, distance = 0; step < 6000; ++step) {
        const int next = size.Neighbor(blank, kMoves[random.Below(4)]);
        if (next < 0) continue;
        const bool own_tile = (placement.occupied() & Only(next)) != 0;
        for (int tile = 0; tile < pattern.tiles; ++tile) {
          if (placement.cell(tile) == next) placement.Put(tile, blank);
        }
        blank = next;
        DistanceWalk walk(table, pattern, placement, blank);
        FinishWalks({&walk, 1});
        ASSERT_EQ(std::abs(walk.moves() - distance), own_tile ? 1 : 0) << drawing;
        distance = walk.moves();
        ASSERT_EQ(distance == 0,
                  placement == pattern.home &&
                      Reach(size, placement.occupied(), blank).contains(partition.blank_home()));
      }
    }
  }
}

TEST(PatternTable, AWrongOneIsAnErrorAndNoEndlessWalk) {
  const TableLayout layout(Partition("_aa-abb-abb"));
  const std::vector<uint32_t> index = MakeIndex(layout.size(), 4);
  const std::vector<uint32_t> zeros(layout.bytes() / 4);
  const PatternTable table{&layout, CohortIndex(layout.size(), index.data()), zeros.data()};
  DistanceWalk walk(table, layout.patterns()[0], layout.patterns()[1].home, 0);
  EXPECT_THROW(FinishWalks({&walk, 1}), std::runtime_error);
}

// Tables on disk outlive the program. If this changes, raise the format in their keys.
TEST(Builds, GiveTheSameBytesOnAnyThreads) {
  const auto fingerprint = [](const std::vector<uint32_t>& words) {
    return std::accumulate(words.begin(), words.end(), 0u,
                           [](uint32_t sum, uint32_t word) { return sum * 1'000'003 + word; });
  };
  EXPECT_EQ(fingerprint(MakeIndex({6, 3}, 4)), 602'193'169u);
  for (const int threads : {1, 3}) {
    const TestHost host({.threads = threads});
    EXPECT_EQ(fingerprint(MakeTable(TableLayout(Partition("_abb-aabb-aabb")), host)), 807'446'194u);
    EXPECT_EQ(fingerprint(MakeAutomaton({4, 3}, 2000, host)), 4'016'475'094u);
  }
}

TEST(Builds, StopAtAnyPollOrRefusalAndGiveTheirMemoryBack) {
  const TableLayout layout(Partition("_abb-aabb-accc"));
  const auto build = [&](const TestHost& host) {
    MakeTable(layout, host);
    MakeAutomaton(layout.size(), 300, host);
  };
  const TestHost whole;
  build(whole);
  const uint64_t peak = whole.peak_memory();
  for (uint64_t polls = 0; polls < whole.polls(); polls += 3) {
    const TestHost host({.polls = polls, .memory_bytes = peak});
    build(host);
    EXPECT_LT(host.polls(), polls + 40) << "it went on after poll " << polls;
    EXPECT_TRUE(host.host().Reserve(peak));
  }
  for (uint64_t bytes = 0; bytes < peak; bytes += 1 + bytes / 16) {
    const TestHost host({.memory_bytes = bytes});
    EXPECT_THROW(build(host), std::bad_alloc);
    EXPECT_TRUE(host.host().Reserve(bytes));
  }
}

TEST(Builds, OfAnAutomatonSurviveARefusalAtAnyPoint) {
  const TestHost whole;
  MakeAutomaton({4, 3}, 300, whole);
  for (uint64_t bytes = 0; bytes < whole.peak_memory(); bytes += 64) {
    const TestHost host({.memory_bytes = bytes});
    EXPECT_THROW(MakeAutomaton({4, 3}, 300, host), std::bad_alloc);
    EXPECT_TRUE(host.host().Reserve(bytes));
  }
}

TEST(Builds, SizeTheirHashTablesSoThatTheyNeverGrow) {
  for (size_t count = 1; count < 1000; ++count) {
    absl::flat_hash_set<size_t> set(BucketsFor(count));
    const size_t capacity = set.capacity();
    for (size_t key = 0; key < count; ++key) set.insert(key);
    ASSERT_EQ(set.capacity(), capacity) << count;
  }
}

// How often the strings of each length that the automaton allows reach each board.
using Arrivals = std::map<std::pair<std::vector<Tile>, int>, int>;

void Walk(Automaton automaton, Automaton::State state, const Board& board, int depth, int max_depth,
          Arrivals& arrivals) {
  ++arrivals[{board.tiles(), depth}];
  for (const Move move : kMoves) {
    if (depth == max_depth || (state & Bit(move)) == 0) continue;
    Board next = board;
    ASSERT_TRUE(next.Slide(move));
    Walk(automaton, automaton.Next(state, move), next, depth + 1, max_depth, arrivals);
  }
}

TEST(Automaton, LeavesAShortestPathToEveryBoardAndWhenDeepEnoughNoOther) {
  for (const size_t strings : {10, 100, 5000}) {
    const TestHost host;
    const std::vector<uint32_t> words = MakeAutomaton({3, 2}, strings, host);
    const Automaton automaton(words.data());
    for (const auto goal : {StandardGoal::kLast, StandardGoal::kFirst, StandardGoal::kSnail}) {
      Board start = SolvedBoard({3, 2}, goal);
      if (goal == StandardGoal::kSnail) start.Slide(Move::kRight);
      Arrivals arrivals;
      Walk(automaton, automaton.Start(start.blank()), start, 0, 21, arrivals);
      for (const auto& [board, distance] : AllBoards(start)) {
        ASSERT_TRUE(arrivals.contains({board.tiles(), distance})) << board.ToString();
      }
      if (strings == 10) {
        EXPECT_GT(arrivals.size(), 360);
      }
    }
  }

  const TestHost host;
  const std::vector<uint32_t> words = MakeAutomaton({3, 3}, 4000, host);
  const Automaton automaton(words.data());
  const Board start = SolvedBoard({3, 3});
  Arrivals arrivals;
  Walk(automaton, automaton.Start(start.blank()), start, 0, 12, arrivals);
  // The boards at most 12 moves from a corner goal.
  EXPECT_EQ(arrivals.size(), 1 + 2 + 4 + 8 + 16 + 20 + 39 + 62 + 116 + 152 + 286 + 396 + 748);
  EXPECT_THAT(arrivals, testing::Each(testing::Pair(testing::_, 1)));
}

TEST(Partition, ReadsAndDrawsItself) {
  const Partition partition("zz_-yzy");
  EXPECT_EQ(partition.size(), (Size{3, 2}));
  EXPECT_EQ(partition.blank_home(), 2);
  EXPECT_EQ(partition.max_tiles(), 3);
  EXPECT_EQ(partition.Drawing(), "aa_-bab");
  for (const char* bad : {"", "_aa", "aa-aa", "_a-_a", "_aa-a", "_a-a-aaa", "_abc-defg",
                          "_aaaa-aaaaa", "_aaaaa-aabbbb-cccccc", "_aaaaabbbbbbe-ccccccdddddde"}) {
    EXPECT_THROW(Partition{bad}, std::invalid_argument) << bad;
  }
}

TEST(Partition, HasAViewForEachDistinctImage) {
  EXPECT_EQ(Partition("_aaa-aaaa-bbbb-bbbb").DistinctSymmetries().size(), 2);
  EXPECT_EQ(Partition("_aab-aaab-aaab-bbbb").DistinctSymmetries().size(), 1);
  EXPECT_EQ(Partition("a_aa-aaaa-bbbb-bbbb").DistinctSymmetries().size(), 1);
  EXPECT_EQ(Partition("aab-a_b-abc").DistinctSymmetries().size(), 8);
}

TEST(PartitionChoice, ShipsFourteenDifferentPartitionsOf5x5) {
  const std::vector<Partition> partitions = ChoosePartitions({5, 5}, 0, 6);
  ASSERT_EQ(partitions.size(), 14);
  for (const Partition& partition : partitions) {
    const TableLayout layout(partition);
    EXPECT_THAT(layout.patterns(), testing::Each(testing::Field(&Pattern::tiles, 6)));
    EXPECT_EQ(layout.bytes() >> 20, 92);
    const Partition mirrored = partition.Mirrored({.transpose = true});
    EXPECT_EQ(std::ranges::count(partitions, partition), 1);
    EXPECT_EQ(std::ranges::count(partitions, mirrored), mirrored == partition ? 1 : 0);
  }
}

TEST(PartitionChoice, CoversEverySizeAndHome) {
  for (int height = 2; height <= 5; ++height) {
    for (int width = height; width * height <= kMaxTableCells; ++width) {
      const Size size{width, height};
      for (int home = 0; home < size.cells(); ++home) {
        if (2 * size.Row(home) >= height || 2 * size.Column(home) >= width) continue;
        for (const int tiles : {MaxPatternTiles(size) - 2, MaxPatternTiles(size)}) {
          const std::vector<Partition> partitions = ChoosePartitions(size, home, tiles);
          ASSERT_FALSE(partitions.empty());
          for (const Partition& partition : partitions) {
            EXPECT_EQ(partition.size(), size);
            EXPECT_EQ(partition.blank_home(), home);
            EXPECT_EQ(partition.max_tiles(), std::min(tiles, size.cells() - 1));
            EXPECT_EQ(std::ranges::count(partitions, partition), 1);
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace puzzle::patterns
