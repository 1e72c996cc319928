// What all table builds share: sets of cells on a small board, and the pace of their polls.
#pragma once

#include <bit>
#include <cstdint>

#include "engines/api/memory.h"
#include "engines/puzzle/grid.h"

namespace puzzle::patterns {

inline constexpr int kMaxTableCells = 64;
inline constexpr int kMaxTableSide = kMaxTableCells / 2;

// A build calls this at each step of a loop. It polls often enough for steps of 0.5 microseconds.
inline bool GoesOn(Host host, size_t step) {
  constexpr size_t kStepsPerPoll = 2048;
  return step % kStepsPerPoll != 0 || host.Poll();
}

// Bit c stands for cell c.
using CellSet = uint64_t;

constexpr CellSet Only(int cell) { return CellSet{1} << cell; }
constexpr int FirstCell(CellSet cells) { return std::countr_zero(cells); }
constexpr CellSet AllCells(Size size) { return ~CellSet{0} >> (kMaxTableCells - size.cells()); }

// Returns where `cells` land. `symmetry` must keep the size.
constexpr CellSet Mirrored(Size size, CellSet cells, Symmetry symmetry) {
  CellSet image = 0;
  for (; cells != 0; cells &= cells - 1) image |= Only(symmetry.Apply(size, FirstCell(cells)));
  return image;
}

// Returns the rows joined by '-', with sign(cell) for each cell.
std::string Draw(Size size, const auto& sign) {
  std::string drawing;
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell > 0 && size.Column(cell) == 0) drawing += '-';
    drawing += sign(cell);
  }
  return drawing;
}

// Says which cells touch, on a board of up to kMaxTableCells cells. It is immutable.
class Adjacency {
 public:
  explicit Adjacency(Size size) : width_(size.width), all_(AllCells(size)) {
    for (int cell = 0; cell < size.cells(); ++cell) {
      if (size.Column(cell) > 0) has_left_ |= Only(cell);
      if ((size.Row(cell) + size.Column(cell)) % 2 == 1) dark_ |= Only(cell);
    }
  }

  CellSet all() const { return all_; }
  // Returns the cells of one colour of a chessboard, of which no two touch.
  CellSet dark() const { return dark_; }

  // Returns the cells that are one move from any of `cells`.
  CellSet Around(CellSet cells) const {
    const CellSet sideways = (cells & has_left_) >> 1 | (cells << 1 & has_left_);
    return sideways | cells >> width_ | (cells << width_ & all_);
  }

  // Returns the cells that a blank at `cell` can reach without entering `occupied`.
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

}  // namespace puzzle::patterns
