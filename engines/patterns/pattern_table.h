// A pattern's table of distances, at one bit an entry (Clausecker and Reinefeld, 2019).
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
#include <string>

#include "engines/patterns/cohorts.h"

namespace puzzle::patterns {

// Says which pattern a table is for. All patterns that are mirror images of each other share one
// table, as do all homes of the blank in one region.
struct PatternShape {
  Size size;
  CellSet homes;
  int blank_home;  // This is the first cell of its region.

  // Returns the least of a pattern's images, and the symmetry that leads to it.
  static std::pair<PatternShape, Symmetry> Least(Size size, CellSet homes, int blank_home);

  // Returns the rows joined by '-', with 'x' for a tile and '_' for the blank, as in "_xx-xx.-...".
  std::string Drawing() const;

  friend auto operator<=>(const PatternShape&, const PatternShape&) = default;
};

// Holds what is needed to build and read a shape's table. It is immutable.
class Pattern {
 public:
  // It counts cohorts, which is slow the first time. The shape must be within MaxPatternTiles.
  explicit Pattern(const PatternShape& shape);

  Size size() const { return shape_.size; }
  int blank_home() const { return shape_.blank_home; }
  int tiles() const { return tiles_; }
  // Tiles are numbered in the order of their home cells.
  const Placement& home() const { return home_; }

  // Returns the length of a row.
  uint32_t cohorts() const { return cohorts_; }
  // Returns tiles!, rounded up to a multiple of 64.
  uint32_t rows() const { return (Factorial(tiles_) + 63) / 64 * 64; }
  // The last word is padding, so that two bytes can be read at any entry.
  size_t bytes() const { return size_t{cohorts_} * rows() / 8 + sizeof(uint64_t); }

  const Adjacency& adjacency() const { return adjacency_; }
  // Returns the neighbours of `cell` that are nearer to the tile's home than it is.
  CellSet Toward(int tile, int cell) const { return toward_[tile][cell]; }

 private:
  PatternShape shape_;
  int tiles_;
  uint32_t cohorts_;
  Placement home_;
  Adjacency adjacency_;
  std::array<std::array<CellSet, kMaxTableCells>, kMaxPatternTiles> toward_{};
};

// Reads a filled table. What it points to must outlive it.
struct PatternTable {
  const Pattern* pattern;
  CohortIndex index;
  const uint8_t* bytes;

  uint32_t Locate(const Placement& placement, int blank) const {
    return placement.PermutationRank() * pattern->cohorts() +
           index.Find(placement.occupied(), blank);
  }

  // Returns bit 1 of the distance at a located entry.
  int Read(uint32_t entry) const { return bytes[entry / 8] >> entry % 8 & 1; }

  // Returns the distance of a placement, given the one before the move that has led to it.
  int DistanceAfter(int before, const Placement& placement, int blank) const {
    return Read(Locate(placement, blank)) == ((before + 1) >> 1 & 1) ? before + 1 : before - 1;
  }
};

// Writes the table into pattern.bytes() zeroed bytes. It borrows about twice as much memory again,
// and throws std::bad_alloc if the host refuses it.
void FillPatternTable(const Pattern& pattern, Host host, uint64_t* words);

}  // namespace puzzle::patterns
