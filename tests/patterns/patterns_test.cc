#include <absl/container/flat_hash_set.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "engines/patterns/automaton.h"
#include "engines/patterns/distance_walk.h"
#include "engines/patterns/duplicates.h"
#include "engines/patterns/partition.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::patterns {
namespace {

std::vector<uint8_t> MakeIndex(Size size, int max_tiles) {
  const TestHost host;
  std::vector<uint8_t> bytes(CohortIndex::Bytes(size, max_tiles));
  CohortIndex::Fill(size, max_tiles, host.host(), bytes.data());
  return bytes;
}

std::vector<uint8_t> MakeTable(const Pattern& pattern, const TestHost& host) {
  std::vector<uint64_t> words(pattern.bytes() / 8);
  FillPatternTable(pattern, host.host(), words.data());
  std::vector<uint8_t> bytes(pattern.bytes());
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

// Returns the first pattern of a partition.
Pattern FirstPattern(std::string_view drawing) {
  const Partition partition(drawing);
  return Pattern({partition.size(), partition.patterns().front(), partition.blank_home()});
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
  for (const auto& [size, tiles] :
       {std::pair(Size{4, 3}, 6), {{5, 5}, 3}, {{9, 2}, 3}, {{8, 8}, 2}}) {
    const std::vector<uint8_t> bytes = MakeIndex(size, tiles + 1);
    const CohortIndex index(size, tiles + 1, bytes.data());
    std::map<CellSet, int> covered;
    uint32_t cohort = 0;
    ForEachSet(size, tiles, [&](CellSet occupied, std::span<const CellSet> regions) {
      for (const CellSet region : regions) {
        CellSet reached = 0;
        for (const int cell : Reach(size, occupied, FirstCell(region))) {
          reached |= Only(cell);
          EXPECT_EQ(index.Find(occupied, cell), cohort);
        }
        EXPECT_EQ(region, reached);
        covered[occupied] += std::popcount(region);
        ++cohort;
      }
      return !testing::Test::HasFailure();
    });
    EXPECT_EQ(cohort, CountCohorts(size, tiles));
    EXPECT_EQ(covered.size(), CountCellSets(size.cells(), tiles));
    EXPECT_THAT(covered, testing::Each(testing::Pair(testing::_, size.cells() - tiles)));
  }
}

// Returns every size that has tables, the wider way round.
std::vector<Size> SizesWithTables() {
  std::vector<Size> sizes;
  for (int height = 2; HasTables({height, height}); ++height) {
    for (int width = height; HasTables({width, height}); ++width) sizes.push_back({width, height});
  }
  return sizes;
}

TEST(Cohorts, FitTheirIndexAndTheirTablesOnEverySize) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "it takes minutes under a sanitizer";
#endif
  for (const Size size : SizesWithTables()) {
    for (const int tiles : {MaxPatternTiles(size), QuickPatternTiles(size)}) {
      if (tiles >= size.cells()) continue;
      EXPECT_NO_THROW(MakeIndex(size, tiles)) << size.ToString();
      uint64_t cohorts = 0;
      size_t most_regions = 0;
      ForEachSet(size, tiles, [&](CellSet, std::span<const CellSet> regions) {
        cohorts += regions.size();
        most_regions = std::max(most_regions, regions.size());
        return true;
      });
      EXPECT_LE(most_regions, 9) << size.ToString();   // The kernel reads two bytes of entries.
      EXPECT_LT(cohorts, 1 << 24) << size.ToString();  // The builder's edges have so many bits.
      EXPECT_LT(cohorts * Factorial(tiles) / 8, 360 << 20) << size.ToString();
    }
  }
}

// Distances are right if they are 0 just at the goal, moves of other tiles keep them, and moves of
// the pattern's own change them by one. That some move leads down is how they are read.
TEST(PatternTable, HoldsItsLocalInvariants) {
  for (const char* drawing :
       {"_ab-aab", "aab-a_b-abb", "_aaa-bbaa-bbba", "aaabbbccc-a_dbddcee",
        "_abbb-aaabc-dddcc-eedfc-eefff", "_abbcc-aabddc-eeffdg-hefigg-hhiijj-kkkllj"}) {
    const Partition partition(drawing);
    const Size size = partition.size();
    const TestHost host;
    const std::vector<uint8_t> index = MakeIndex(size, partition.max_tiles());
    Random random(1);
    for (const CellSet homes : partition.patterns()) {
      const Pattern pattern({size, homes, partition.blank_home()});
      const std::vector<uint8_t> bytes = MakeTable(pattern, host);
      const PatternTable table{&pattern, {size, partition.max_tiles(), index.data()}, bytes.data()};
      Placement placement = pattern.home();
      int blank = partition.blank_home();
      for (int step = 0, distance = 0; step < 6000; ++step) {
        const int next = size.Neighbor(blank, kMoves[random.Below(4)]);
        if (next < 0) continue;
        const bool own_tile = (placement.occupied() & Only(next)) != 0;
        for (int tile = 0; tile < pattern.tiles(); ++tile) {
          if (placement.cell(tile) == next) placement.Put(tile, blank);
        }
        blank = next;
        DistanceWalk walk(table, placement, blank);
        FinishWalks({&walk, 1});
        ASSERT_EQ(std::abs(walk.moves() - distance), own_tile ? 1 : 0) << drawing;
        distance = walk.moves();
        ASSERT_EQ(distance == 0,
                  placement == pattern.home() &&
                      Reach(size, placement.occupied(), blank).contains(partition.blank_home()));
      }
    }
  }
}

TEST(PatternTable, AWrongOneIsAnErrorAndNoEndlessWalk) {
  const Pattern pattern = FirstPattern("_aa-abb-abb");
  const std::vector<uint8_t> index = MakeIndex(pattern.size(), 4), zeros(pattern.bytes());
  const PatternTable table{&pattern, {pattern.size(), 4, index.data()}, zeros.data()};
  DistanceWalk walk(table, FirstPattern("aa_-abb-abb").home(), 8);
  EXPECT_THROW(FinishWalks({&walk, 1}), std::runtime_error);
}

// Tables on disk outlive the program. If this changes, raise the format in their keys.
TEST(Builds, GiveTheSameBytesOnAnyThreads) {
  const auto fingerprint = [](const auto& words) {
    return std::accumulate(words.begin(), words.end(), 0u,
                           [](uint32_t sum, uint32_t word) { return sum * 1'000'003 + word; });
  };
  EXPECT_EQ(fingerprint(MakeIndex({6, 3}, 4)), 2'532'664'657u);
  for (const int threads : {1, 3}) {
    const TestHost host({.threads = threads});
    EXPECT_EQ(fingerprint(MakeTable(FirstPattern("_abb-aabb-aabb"), host)), 1'236'883'113u);
    EXPECT_EQ(fingerprint(MakeAutomaton({4, 3}, 2000, host)), 191'765'718u);
  }
}

TEST(Builds, StopAtAnyPollOrRefusalAndGiveTheirMemoryBack) {
  const Pattern pattern = FirstPattern("_abb-aabb-accc");
  const auto build = [&](const TestHost& host) {
    MakeTable(pattern, host);
    MakeAutomaton(pattern.size(), 300, host);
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
  for (const char* bad : {"", "_aa", "aa-aa", "_a-_a", "_aa-a", "_a-a-aaa", "_abcdefgh-ijklmnopq",
                          "_aaaa-aaaaa", "_aaaaa-aaabbb-cccccc"}) {
    EXPECT_THROW(Partition{bad}, std::invalid_argument) << bad;
  }
}

TEST(PatternShape, IsTheSameForMirrorImagesAndForHomesInOneRegion) {
  const auto least = [](std::string_view drawing) {
    const Partition partition(drawing);
    const CellSet homes = partition.patterns().front();
    return PatternShape::Least(partition.size(), homes, partition.blank_home()).first.Drawing();
  };
  EXPECT_EQ(least("aab-bbb-bb_"), "xx_-...-...");
  EXPECT_EQ(least("abb-ab_-bbb"), "xx_-...-...");
  EXPECT_EQ(least("_ab-abb-bbb"), "_x.-x..-...");
  EXPECT_NE(least("ba_-bba-bbb"), least("_ab-abb-bbb"));
}

// Counts the tables of full patterns that all homes need together.
size_t CountLargeTables(Size size) {
  std::set<PatternShape> shapes;
  for (int home = 0; home < size.cells(); ++home) {
    for (const Partition& partition : ChoosePartitions(size, home, MaxPatternTiles(size))) {
      for (const CellSet cells : partition.patterns()) {
        if (std::popcount(cells) < MaxPatternTiles(size)) continue;
        shapes.insert(PatternShape::Least(size, cells, home).first);
      }
    }
  }
  return shapes.size();
}

TEST(PartitionChoice, SharesTablesAmongAllHomes) {
  EXPECT_EQ(CountLargeTables({4, 4}), 1);
  EXPECT_LE(CountLargeTables({5, 5}), 43);
  EXPECT_EQ(CountLargeTables({6, 6}), 2);
}

TEST(PartitionChoice, CoversEverySizeAndHome) {
  for (const Size size : SizesWithTables()) {
    for (int home = 0; home < size.cells(); home += 1 + size.cells() / 26 * 4) {
      for (const int tiles : {QuickPatternTiles(size), MaxPatternTiles(size)}) {
        const std::vector<Partition> partitions = ChoosePartitions(size, home, tiles);
        ASSERT_FALSE(partitions.empty());
        for (const Partition& partition : partitions) {
          EXPECT_EQ(partition.size(), size);
          EXPECT_EQ(partition.blank_home(), home);
          EXPECT_LE(partition.max_tiles(), tiles);
          EXPECT_EQ(std::ranges::count(partitions, partition), 1);
        }
      }
    }
  }
}

}  // namespace
}  // namespace puzzle::patterns
