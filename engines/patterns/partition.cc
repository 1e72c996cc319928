#include "engines/patterns/partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace puzzle::patterns {
namespace {

Partition Read(std::string_view drawing) {
  const Size size{static_cast<int>(std::min(drawing.find('-'), drawing.size())),
                  static_cast<int>(std::ranges::count(drawing, '-')) + 1};
  if (!HasTables(size) || std::ssize(drawing) != size.cells() + size.height - 1) {
    throw std::invalid_argument(fmt::format(
        "a partition needs two or more equal rows, and at most {} cells", kMaxTableCells));
  }
  std::map<char, CellSet> by_letter;
  for (int cell = 0; cell < size.cells(); ++cell) {
    const char letter = drawing[cell + size.Row(cell)];
    if (letter == '-') throw std::invalid_argument("a partition's rows must be equally long");
    if (letter != '_') by_letter[letter] |= Only(cell);
  }
  std::vector<CellSet> patterns;
  patterns.reserve(by_letter.size());
  for (const auto& [letter, cells] : by_letter) patterns.push_back(cells);
  return {size, patterns};
}

}  // namespace

Partition::Partition(std::string_view drawing) : Partition(Read(drawing)) {}

Partition::Partition(Size size, std::vector<CellSet> patterns)
    : size_(size), patterns_(std::move(patterns)) {
  std::ranges::sort(patterns_, {}, FirstCell);
  CellSet rest = AllCells(size);
  for (const CellSet pattern : patterns_) rest ^= pattern;
  if (!std::has_single_bit(rest)) {
    throw std::invalid_argument("a partition must leave out one cell, the blank's home");
  }
  if (patterns_.size() > kMaxPatterns || max_tiles() > MaxPatternTiles(size)) {
    throw std::invalid_argument(fmt::format("a partition of {} has at most {} patterns of {} tiles",
                                            size.ToString(), kMaxPatterns, MaxPatternTiles(size)));
  }
  blank_home_ = FirstCell(rest);
}

int Partition::max_tiles() const {
  int most = 0;
  for (const CellSet pattern : patterns_) most = std::max(most, std::popcount(pattern));
  return most;
}

std::string Partition::Drawing() const {
  return Draw(size_, [&](int cell) {
    const auto owner = std::ranges::find_if(patterns_, [&](CellSet p) { return p & Only(cell); });
    return owner == patterns_.end() ? '_' : static_cast<char>('a' + (owner - patterns_.begin()));
  });
}

Partition Partition::Mirrored(Symmetry symmetry) const {
  std::vector<CellSet> images = patterns_;
  for (CellSet& cells : images) cells = patterns::Mirrored(size_, cells, symmetry);
  return {size_, images};
}

}  // namespace puzzle::patterns
