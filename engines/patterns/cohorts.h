// Numbers the cohorts of a board. A cohort is a set of cells that a pattern's tiles occupy, in any
// order, together with one of the regions into which they cut the other cells:
//
//     1 # 2 2      These five tiles leave three regions, so they make three cohorts. The blank
//     # 2 2 2      crosses its own region without moving a tile of the pattern, which is free.
//     2 2 # #
//     2 2 # 3
//
// The cohorts of each number of tiles count from 0, by their cells and then by their region. Sets
// with as many cells in each row come together, so that a sideways move leads to a near number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "engines/patterns/build_host.h"
#include "engines/patterns/cell_set.h"

namespace puzzle {

// Calls visit(occupied, region) for each cohort of `tiles` tiles in order, while it returns true.
void ForEachCohort(Size size, int tiles, const std::function<bool(CellSet, CellSet)>& visit);

// Takes some milliseconds for 6 tiles on 5x5. Remembers its answers; thread-safe.
uint32_t CountCohorts(Size size, int tiles);

// A read-only view of the table that finds a cohort's number with one random read.
//
// Each set of cells has a row of entries, one for every four cells. An entry holds the set's first
// cohort above kRegionBits, and below them the region of each of its four cells, in 3 bits. Up to
// kMaxDirectCells the set itself is the number of its row. Above, that is the sum of two words at
// the table's start, chosen by the set's low kLowCells cells and by its others.
class CohortIndex {
 public:
  static constexpr int kMaxDirectCells = 16;
  static constexpr int kRegionBits = 12;
  static constexpr int kDirectRowWords = 4;
  static constexpr int kRankedRowWords = 8;
  static constexpr int kLowCells = 13;
  static constexpr int kHighStart = 1 << kLowCells;
  static constexpr int kRankedStart = kHighStart + (1 << (kMaxTableCells - kLowCells));

  static constexpr bool IsDirect(Size size) { return size.cells() <= kMaxDirectCells; }

  // The length of a table for patterns of up to `max_tiles`.
  static size_t Words(Size size, int max_tiles);
  // Writes the table into that many zeroed words.
  static void Fill(Size size, int max_tiles, BuildHost& host, uint32_t* words);

  CohortIndex() = default;
  // `words` must outlive the index.
  CohortIndex(Size size, const uint32_t* words) : direct_(IsDirect(size)), words_(words) {}

  const uint32_t* words() const { return words_; }

  // `blank` must not be in `occupied`.
  uint32_t Find(CellSet occupied, unsigned blank) const {
    const uint32_t entry = words_[RowStart(occupied) + blank / 4];
    return (entry >> kRegionBits) + (entry >> blank % 4 * 3 & 7);
  }

 private:
  uint32_t RowStart(CellSet occupied) const {
    if (direct_) return occupied * kDirectRowWords;
    return words_[occupied % kHighStart] + words_[kHighStart + (occupied >> kLowCells)];
  }

  bool direct_ = true;
  const uint32_t* words_ = nullptr;
};

// The number of ways to choose `count` of `cells` cells.
constexpr size_t CountCellSets(int cells, int count) {
  size_t ways = 1;
  for (int i = 0; i < count; ++i) ways = ways * (cells - i) / (i + 1);
  return ways;
}

}  // namespace puzzle
