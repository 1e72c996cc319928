// Finds where a board that is written over several lines ends.
#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "client/input/line.h"

namespace puzzle::cli {

// The lines of one board so far. A board holds each tile once, so a line that mostly repeats its
// tiles begins the next board, and a line of new tiles is another row.
class Extent {
 public:
  // `size` is the stated size, which must be within the limits.
  Extent(std::optional<Size> size, bool packed) : size_(size), packed_(packed) {}

  // The cells of `line`, packed or not as this board's are.
  std::span<const Cell> Cells(const Line& line) const { return packed_ ? line.packed : line.cells; }

  void Add(const Line& line);

  // Whether no further line could belong to the board, so that none need be read.
  bool Closed() const;

  // Whether it has a square board's cells, so that a further row would be a surprise.
  bool LooksSquare() const;

  // Whether it holds each tile from the first to the last once.
  bool Whole() const { return distinct_ == count_ && largest_ <= count_; }

  bool Takes(const Line& line) const;

 private:
  static constexpr uint32_t kMaxTile = kMaxSide * kMaxSide;

  std::optional<Size> size_;
  bool packed_;
  std::bitset<kMaxTile + 1> seen_;
  uint32_t count_ = 0;  // Of cells that are not empty.
  uint32_t distinct_ = 0;
  uint32_t largest_ = 0;
  uint32_t width_ = 0;  // Of the first line.
  uint32_t lines_ = 0;
  size_t bytes_ = 0;
  bool has_rows_ = false;  // Within one line.
  bool has_gap_ = false;
};

}  // namespace puzzle::cli
