// Sets of cells of a board small enough for pattern tables.
#pragma once

#include <bit>
#include <cstdint>

#include "engines/puzzle/grid.h"

namespace puzzle {

inline constexpr int kMaxTableCells = 25;

// Bit c stands for cell c.
using CellSet = uint32_t;

constexpr CellSet Only(int cell) { return CellSet{1} << cell; }
constexpr int FirstCell(CellSet cells) { return std::countr_zero(cells); }

// Which cells touch, on a board of up to kMaxTableCells. Immutable.
class Adjacency {
 public:
  explicit Adjacency(Size size) : width_(size.width), all_(Only(size.cells()) - 1) {
    for (int cell = 0; cell < size.cells(); ++cell) {
      if (size.Column(cell) > 0) has_left_ |= Only(cell);
      if ((size.Row(cell) + size.Column(cell)) % 2 == 1) dark_ |= Only(cell);
    }
  }

  CellSet all() const { return all_; }
  // One colour of a chessboard: no two of them touch.
  CellSet dark() const { return dark_; }

  // The cells one move from any of `cells`.
  CellSet Around(CellSet cells) const {
    const CellSet sideways = (cells & has_left_) >> 1 | (cells << 1 & has_left_);
    return sideways | cells >> width_ | (cells << width_ & all_);
  }

  // Where a blank at `cell` can go without entering `occupied`.
  CellSet Region(CellSet occupied, int cell) const {
    CellSet region = Only(cell);
    for (CellSet before = 0; region != before;) {
      before = region;
      region |= Around(region) & ~occupied;
    }
    return region;
  }

 private:
  int width_;
  CellSet all_;
  CellSet has_left_ = 0;
  CellSet dark_ = 0;
};

}  // namespace puzzle
