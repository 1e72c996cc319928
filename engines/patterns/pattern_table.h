// The distance tables of a partition, at one bit an entry (Clausecker and Reinefeld, 2019).
//
// A pattern's distance is the fewest moves of its own tiles that bring them and the blank home. It
// depends on the order of the tiles and on the cohort. A move changes one pattern's distance by
// exactly one, up or down, and d - 1 and d + 1 differ in bit 1. So that bit is all that is kept.
//
// Each order has a row, with a bit for each cohort. A sideways move keeps the order and leads to a
// near cohort, so it often reads a cache line that the search has just read.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/patterns/cohorts.h"
#include "engines/patterns/partition.h"
#include "engines/patterns/placement.h"

namespace puzzle {

struct Pattern {
  int tiles = 0;
  Placement home;          // Tiles are numbered in the order of their home cells.
  uint32_t first_bit = 0;  // In the partition's table.
  uint32_t cohorts = 0;    // The length of a row.
  uint32_t orders = 0;     // The rows: tiles!, rounded up to a multiple of 64.
};

// Where each entry of a partition's table lies. Immutable.
class TableLayout {
 public:
  // Counts cohorts, which takes some milliseconds the first time.
  explicit TableLayout(const Partition& partition);

  Size size() const { return size_; }
  int blank_home() const { return blank_home_; }
  const std::vector<Pattern>& patterns() const { return patterns_; }
  size_t bytes() const { return bits_ / 8; }

  const Adjacency& adjacency() const { return adjacency_; }
  // The neighbours of `cell` that are nearer to `home` than it is.
  CellSet Toward(int home, int cell) const { return toward_[home][cell]; }

 private:
  Size size_;
  int blank_home_;
  std::vector<Pattern> patterns_;
  uint32_t bits_ = 0;
  Adjacency adjacency_;
  std::array<std::array<CellSet, kMaxTableCells>, kMaxTableCells> toward_{};
};

// A read-only view of a filled table. What it points to must outlive it.
struct PatternTable {
  const TableLayout* layout = nullptr;
  CohortIndex cohorts;
  const uint32_t* words = nullptr;

  uint32_t Locate(const Pattern& pattern, const Placement& placement, int blank) const {
    const uint32_t cohort = cohorts.Find(placement.occupied(), blank);
    return pattern.first_bit + placement.OrderRank() * pattern.cohorts + cohort;
  }

  // Bit 1 of the distance at a located entry.
  int Read(uint32_t entry) const { return static_cast<int>(words[entry / 32] >> entry % 32 & 1); }
};

}  // namespace puzzle
