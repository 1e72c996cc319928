#include "engines/patterns/cohorts.h"

#include <array>
#include <atomic>

namespace puzzle {
namespace {

constexpr uint32_t kCohortsPerPoll = 4096;

size_t CountSetsUpTo(int cells, int max_count) {
  size_t sets = 0;
  for (int count = 0; count <= max_count; ++count) sets += CountCellSets(cells, count);
  return sets;
}

// Low halves are ranked by their number of cells first. So those that fit beside a given high half
// are always the first few, and the rows have no gaps.
void FillRowStarts(Size size, int max_tiles, uint32_t* words) {
  constexpr int kLowCells = CohortIndex::kLowCells;
  std::array<uint32_t, kLowCells + 1> next_rank;
  for (int count = 0; count <= kLowCells; ++count) {
    next_rank[count] = CountSetsUpTo(kLowCells, count - 1);
  }
  for (CellSet low = 0; low < Only(kLowCells); ++low) {
    words[low] = next_rank[std::popcount(low)]++ * CohortIndex::kRankedRowWords;
  }
  uint32_t start = CohortIndex::kRankedStart;
  for (CellSet high = 0; high < Only(size.cells() - kLowCells); ++high) {
    words[CohortIndex::kHighStart + high] = start;
    const int room = max_tiles - std::popcount(high);
    start += CountSetsUpTo(kLowCells, room) * CohortIndex::kRankedRowWords;
  }
}

}  // namespace

uint32_t CountCohorts(Size size, int tiles) {
  constexpr int kLimit = kMaxTableCells + 1;
  static std::atomic<uint32_t> known[kLimit][kLimit][kLimit];
  std::atomic<uint32_t>& answer = known[size.width][size.height][tiles];
  if (answer == 0) {
    uint32_t count = 0;
    ForEachCohort(size, tiles, [&](CellSet, CellSet) { return ++count != 0; });
    answer = count;
  }
  return answer;
}

size_t CohortIndex::Words(Size size, int max_tiles) {
  if (IsDirect(size)) return size_t{kDirectRowWords} << size.cells();
  return kRankedStart + CountSetsUpTo(size.cells(), max_tiles) * kRankedRowWords;
}

void CohortIndex::Fill(Size size, int max_tiles, BuildHost& host, uint32_t* words) {
  if (!IsDirect(size)) FillRowStarts(size, max_tiles, words);
  const CohortIndex index(size, words);
  for (int tiles = 1; tiles <= max_tiles && tiles < size.cells(); ++tiles) {
    uint32_t cohort = 0;
    uint32_t first_cohort = 0;
    CellSet previous = 0;
    ForEachCohort(size, tiles, [&](CellSet occupied, CellSet region) {
      if (std::exchange(previous, occupied) != occupied) first_cohort = cohort;
      uint32_t* row = words + index.RowStart(occupied);
      for (; region != 0; region &= region - 1) {
        const int cell = FirstCell(region);
        row[cell / 4] |= first_cohort << kRegionBits | (cohort - first_cohort) << cell % 4 * 3;
      }
      return ++cohort % kCohortsPerPoll != 0 || host.Poll();
    });
  }
}

}  // namespace puzzle
