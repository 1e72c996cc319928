// Numbers the cohorts of a board. The term is from Clausecker's 24puzzle. Here a cohort is a set of
// cells that a pattern's tiles occupy, together with the region of free cells that holds the blank:
//
//     1 # 2 2      These five tiles leave three regions, so they make three cohorts. The blank
//     # 2 2 2      crosses its own region without moving a tile of the pattern, which is free.
//     2 2 # #
//     2 2 # 3
//
// The cohorts of each number of tiles count from 0, by their cells and then by their region. Sets
// with the same number of cells in each row are adjacent, so a sideways move changes it little.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

// Calls visit(occupied, region) for each cohort of `tiles` tiles in order, while it returns true.
void ForEachCohort(Size size, int tiles, const std::function<bool(CellSet, CellSet)>& visit);

// Takes some milliseconds for 6 tiles on 5x5, but remembers its answers. It is thread-safe. If it
// is given a host, it polls, and returns 0 if it is stopped.
uint32_t CountCohorts(Size size, int tiles, std::optional<Host> host = std::nullopt);

// Reads the table that finds a cohort's number with one random read.
//
// Each set of cells has a row of entries, one for every four cells. An entry holds the set's first
// cohort above kRegionBits, and below them the region of each of its four cells, in 3 bits. Up to
// kMaxDirectCells the set itself is the number of its row. On larger boards, the row starts at the
// sum of two words: one indexed by the set's low kLowCells bits, and one by its other bits.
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

  // Returns the length of a table for patterns of up to `max_tiles`.
  static size_t Words(Size size, int max_tiles);
  // Writes the table into that many zeroed words.
  static void Fill(Size size, int max_tiles, Host host, uint32_t* words);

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

// Returns the number of ways to choose `count` of `cells` cells.
constexpr size_t CountCellSets(int cells, int count) {
  size_t ways = 1;
  for (int i = 0; i < count; ++i) ways = ways * (cells - i) / (i + 1);
  return ways;
}

}  // namespace puzzle::patterns
