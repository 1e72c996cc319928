// A division of a board's tiles into patterns, whose distances add up to a lower bound.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

inline constexpr int kMaxPatterns = 6;

// The cells of a pattern's tiles must fit one 32-bit word, at 4 or 5 bits each.
constexpr int MaxPatternTiles(Size size) { return size.cells() <= 16 ? 8 : 6; }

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

  // Returns symmetries that keep the size and the blank's home: the identity, then one for each
  // other image of this partition. Each is another way to look a board up in the same table.
  std::vector<Symmetry> DistinctSymmetries() const;

  friend bool operator==(const Partition&, const Partition&) = default;

 private:
  Size size_;
  std::vector<CellSet> patterns_;
  int blank_home_ = 0;
};

// Returns partitions into patterns of up to `max_tiles`, the best first. They are measured ones if
// there are any, and otherwise compact ones found by a rule. The same arguments give the same
// result. The size must have tables, and kMaxPatterns such patterns must be enough to cover it.
std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles);

}  // namespace puzzle::patterns
