#include "engines/patterns/cohorts.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <string_view>

#include "engines/patterns/duplicates.h"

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
bool ShareAmongRows(Size size, int rows, int tiles, CellSet first, const Visit& visit) {
  if (tiles == 0) {
    for (CellSet cells = first; cells != 0; cells = NextInRows(size, cells)) {
      if (!visit(cells)) return false;
    }
    return true;
  }
  for (int count = 0; rows > 0 && count <= std::min(tiles, size.width); ++count) {
    const CellSet row = (Only(count) - 1) << (rows - 1) * size.width;
    if (!ShareAmongRows(size, rows - 1, tiles - count, first | row, visit)) return false;
  }
  return true;
}

size_t CountSetsUpTo(Size size, int max_tiles) {
  size_t sets = 0;
  for (int tiles = 1; tiles <= max_tiles; ++tiles) sets += CountCellSets(size.cells(), tiles);
  return sets;
}

// The index has room for this many region maps, which a test shows to be enough on every size.
size_t MaxRegionMaps(size_t sets) {
  constexpr size_t kOnAnyBoard = 8192, kSetsPerFurtherMap = 16;
  return std::min(sets, kOnAnyBoard + sets / kSetsPerFurtherMap) + 1;
}

}  // namespace

void ForEachSet(Size size, int tiles,
                absl::FunctionRef<bool(CellSet, std::span<const CellSet>)> visit) {
  const Adjacency adjacency(size);
  std::array<CellSet, kMaxTableCells> regions;
  ShareAmongRows(size, size.height, tiles, 0, [&](CellSet occupied) {
    size_t count = 0;
    for (CellSet free = adjacency.all() & ~occupied; free != 0; ++count) {
      free ^= regions[count] = adjacency.Region(occupied, FirstCell(free));
    }
    if (count > 1) {
      const std::span found(regions.data(), count);
      const auto largest = std::ranges::max_element(found, {}, std::popcount<CellSet>);
      std::rotate(found.begin(), largest, largest + 1);
    }
    return visit(occupied, {regions.data(), count});
  });
}

uint32_t CountCohorts(Size size, int tiles, std::optional<Host> host) {
  static std::atomic<uint32_t> known[kMaxTableSide + 1][kMaxTableSide + 1][kMaxPatternTiles + 1];
  std::atomic<uint32_t>& answer = known[size.width][size.height][tiles];
  if (answer == 0) {
    uint32_t count = 0;
    size_t sets = 0;
    ForEachSet(size, tiles, [&](CellSet, std::span<const CellSet> regions) {
      count += regions.size();
      return !host || GoesOn(*host, ++sets);
    });
    if (host && !host->Poll()) return 0;
    answer = count;
  }
  return answer;
}

size_t CohortIndex::Bytes(Size size, int max_tiles) {
  const size_t sets = CountSetsUpTo(size, max_tiles);
  return sets * sizeof(Entry) + MaxRegionMaps(sets) * size.cells();
}

// A map is 0 on the tiles as well as on the largest region, so only the smaller regions tell maps
// apart. Each is drafted after the last one, and stays there if it is new.
void CohortIndex::Fill(Size size, int max_tiles, Host host, uint8_t* bytes) {
  const size_t sets = CountSetsUpTo(size, max_tiles);
  using Map = std::string_view;
  absl::flat_hash_set<Map, absl::Hash<Map>, std::equal_to<>, BudgetAllocator<Map>> maps(
      BucketsFor(MaxRegionMaps(sets)), host);
  char* const start = reinterpret_cast<char*>(bytes);
  const uint32_t one_region = sets * sizeof(Entry);  // The first map is all zeros.
  const auto find_map = [&](std::span<const CellSet> regions) -> uint32_t {
    if (regions.size() == 1) return one_region;
    if (maps.size() + 1 == MaxRegionMaps(sets)) throw std::length_error("too many region maps");
    char* const draft = start + one_region + (maps.size() + 1) * size.cells();
    for (size_t number = 1; number < regions.size(); ++number) {
      for (CellSet rest = regions[number]; rest != 0; rest &= rest - 1) {
        draft[FirstCell(rest)] = static_cast<char>(number);
      }
    }
    const auto [map, is_new] = maps.emplace(draft, size.cells());
    if (!is_new) std::fill_n(draft, size.cells(), 0);
    return map->data() - start;
  };
  auto* const entries = reinterpret_cast<Entry*>(bytes);
  const CohortIndex index(size, max_tiles, bytes);
  size_t steps = 0;
  for (int tiles = max_tiles; tiles > 0 && host.Poll(); --tiles) {
    uint32_t cohort = 0;
    ForEachSet(size, tiles, [&](CellSet occupied, std::span<const CellSet> regions) {
      entries[index.SetNumber(occupied)] = {std::exchange(cohort, cohort + regions.size()),
                                            find_map(regions)};
      return GoesOn(host, ++steps);
    });
  }
}

}  // namespace puzzle::patterns
