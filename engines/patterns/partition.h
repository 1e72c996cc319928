// A division of a board's tiles into patterns, whose distances add up to a lower bound.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

inline constexpr int kMaxPatterns = 16;

// Returns the most tiles for which the tables of one partition stay within about 1 GB, and are
// worth their build. Thin boards have more regions, and fewer patterns that are mirror images.
constexpr int MaxPatternTiles(Size size) {
  const int cells = size.cells();
  const int breadth = std::min(size.width, size.height);
  if (cells <= 16) return 8;
  if (cells >= 20 && cells <= 21 && breadth > 2) return 7;
  if (cells <= (breadth > 3 ? 36 : 30)) return 6;
  return cells <= 49 ? 5 : 4;
}

// Tables with two tiles fewer take under a second to build. With under four, the largest boards
// would need more than kMaxPatterns.
constexpr int QuickPatternTiles(Size size) { return std::max(MaxPatternTiles(size) - 2, 4); }

// Returns whether boards of this size have pattern tables. A single line needs none.
constexpr bool HasTables(Size size) {
  return size.cells() <= kMaxTableCells && size.width > 1 && size.height > 1;
}

// A partition always covers every tile once, within the limits above. It is a plain value.
class Partition {
 public:
  // Reads a drawing such as "_ab-aab": rows joined by '-', with '_' on the blank's home and on each
  // other cell a letter that names its pattern. Throws std::invalid_argument.
  explicit Partition(std::string_view drawing);

  // Each pattern is the home cells of its tiles. Throws std::invalid_argument.
  Partition(Size size, std::vector<CellSet> patterns);

  Size size() const { return size_; }
  int blank_home() const { return blank_home_; }
  // The patterns are in the order of their first cells.
  const std::vector<CellSet>& patterns() const { return patterns_; }
  int max_tiles() const;

  std::string Drawing() const;

  // `symmetry` must keep the size.
  Partition Mirrored(Symmetry symmetry) const;

  friend bool operator==(const Partition&, const Partition&) = default;

 private:
  Size size_;
  std::vector<CellSet> patterns_;
  int blank_home_ = 0;
};

// Sums the squared distances within each block. Tiles whose homes are close obstruct each other the
// most, and a table counts that only if they are in one pattern.
int Spread(Size size, std::span<const CellSet> blocks);

// Returns partitions into patterns of up to `max_tiles`, the best first. They are measured ones if
// there are any, and otherwise compact ones found by a rule. Those of all homes have most of their
// patterns in common, up to symmetry. The same arguments give the same result. The size must have
// tables, and kMaxPatterns such patterns must be enough to cover it.
std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles);

}  // namespace puzzle::patterns
