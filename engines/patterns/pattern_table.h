// The distance tables of a partition, at one bit an entry (Clausecker and Reinefeld, 2019).
//
// A pattern's distance is the fewest moves of its own tiles that bring them and the blank home. It
// depends on the tiles' permutation and on the cohort. A move changes one pattern's distance by
// exactly one, up or down, and d - 1 and d + 1 differ in bit 1. So that bit is all that is kept.
//
// Each permutation has a row, with a bit for each cohort. A sideways move keeps the permutation and
// leads to a nearby cohort, so it often reads a cache line that the search has just read.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/patterns/cohorts.h"
#include "engines/patterns/partition.h"
#include "engines/patterns/placement.h"

namespace puzzle::patterns {

struct Pattern {
  int tiles = 0;
  Placement home;             // Tiles are numbered in the order of their home cells.
  uint32_t first_bit = 0;     // The pattern's entries start at this bit of the table.
  uint32_t cohorts = 0;       // This is the length of a row.
  uint32_t permutations = 0;  // This is the number of rows: tiles!, rounded up to a multiple of 64.
};

// Says where each entry of a partition's table lies. It is immutable.
class TableLayout {
 public:
  // Counts cohorts, which takes some milliseconds the first time. Throws std::length_error if an
  // entry's number would not fit 32 bits, which allows tables of up to 512 MiB.
  explicit TableLayout(const Partition& partition);

  Size size() const { return size_; }
  int blank_home() const { return blank_home_; }
  const std::vector<Pattern>& patterns() const { return patterns_; }
  size_t bytes() const { return bits_ / 8; }

  const Adjacency& adjacency() const { return adjacency_; }
  // Returns the neighbours of `cell` that are nearer to `home` than it is.
  CellSet Toward(int home, int cell) const { return toward_[home][cell]; }

 private:
  Size size_;
  int blank_home_;
  std::vector<Pattern> patterns_;
  uint32_t bits_ = 0;
  Adjacency adjacency_;
  std::array<std::array<CellSet, kMaxTableCells>, kMaxTableCells> toward_{};
};

// Reads a filled table. What it points to must outlive it.
struct PatternTable {
  const TableLayout* layout = nullptr;
  CohortIndex cohorts;
  const uint32_t* words = nullptr;

  uint32_t Locate(const Pattern& pattern, const Placement& placement, int blank) const {
    const uint32_t cohort = cohorts.Find(placement.occupied(), blank);
    return pattern.first_bit + placement.PermutationRank() * pattern.cohorts + cohort;
  }

  // Returns bit 1 of the distance at a located entry.
  int Read(uint32_t entry) const { return static_cast<int>(words[entry / 32] >> entry % 32 & 1); }
};

// Writes the table into layout.bytes() zeroed bytes. It borrows about as much memory again as the
// largest pattern takes, and throws std::bad_alloc if the host refuses it.
void FillPatternTable(const TableLayout& layout, Host host, uint64_t* words);

}  // namespace puzzle::patterns
