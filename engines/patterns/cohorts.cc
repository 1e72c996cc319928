#include "engines/patterns/cohorts.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace puzzle::patterns {
namespace {

// Returns the next set with the same number of cells in each row, or 0 after the last. Rows advance
// like an odometer's digits, each by Gosper's hack: the next larger number with as many bits set.
CellSet NextInRows(Size size, CellSet cells) {
  const CellSet full = Only(size.width) - 1;
  for (int shift = 0; shift < size.cells(); shift += size.width) {
    const CellSet row = cells >> shift & full;
    if (row == 0) continue;
    const CellSet carried = row + (row & -row);
    const CellSet next = carried | (row ^ carried) >> (FirstCell(row) + 2);
    if (next <= full) return cells ^ (row ^ next) << shift;
    cells ^= (row ^ row >> FirstCell(row)) << shift;  // This row wraps round to its first value.
  }
  return 0;
}

// Shares `tiles` among the first `rows` rows in every way, and visits each set with those counts.
// `first` holds the cells given to the later rows so far, at the left of each row.
template <typename Visit>
bool ForEachSet(Size size, int rows, int tiles, CellSet first, const Visit& visit) {
  if (tiles == 0) {
    for (CellSet cells = first; cells != 0; cells = NextInRows(size, cells)) {
      if (!visit(cells)) return false;
    }
    return true;
  }
  for (int count = 0; rows > 0 && count <= std::min(tiles, size.width); ++count) {
    const CellSet row = (Only(count) - 1) << (rows - 1) * size.width;
    if (!ForEachSet(size, rows - 1, tiles - count, first | row, visit)) return false;
  }
  return true;
}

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

void ForEachCohort(Size size, int tiles, const std::function<bool(CellSet, CellSet)>& visit) {
  const Adjacency adjacency(size);
  ForEachSet(size, size.height, tiles, 0, [&](CellSet occupied) {
    for (CellSet free = adjacency.all() & ~occupied; free != 0;) {
      const CellSet region = adjacency.Region(occupied, FirstCell(free));
      if (!visit(occupied, region)) return false;
      free &= ~region;
    }
    return true;
  });
}

uint32_t CountCohorts(Size size, int tiles, std::optional<Host> host) {
  constexpr int kLimit = kMaxTableCells + 1;
  static std::atomic<uint32_t> known[kLimit][kLimit][kLimit];
  std::atomic<uint32_t>& answer = known[size.width][size.height][tiles];
  if (answer == 0) {
    uint32_t count = 0;
    ForEachCohort(size, tiles, [&](CellSet, CellSet) {
      ++count;
      return !host || GoesOn(*host, count);
    });
    if (host && !host->Poll()) return 0;
    answer = count;
  }
  return answer;
}

size_t CohortIndex::Words(Size size, int max_tiles) {
  if (IsDirect(size)) return size_t{kDirectRowWords} << size.cells();
  return kRankedStart + CountSetsUpTo(size.cells(), max_tiles) * kRankedRowWords;
}

void CohortIndex::Fill(Size size, int max_tiles, Host host, uint32_t* words) {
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
      return GoesOn(host, ++cohort);
    });
  }
}

}  // namespace puzzle::patterns
