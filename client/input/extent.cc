#include "client/input/extent.h"

#include <algorithm>
#include <cmath>

namespace puzzle::cli {
namespace {

constexpr size_t kMaxBoardBytes = 4 * Splitter::kMaxLineBytes;

// Whether `line` is a board of 3x3 or more, all by itself.
bool StandsAlone(const Line& line) {
  Extent alone(std::nullopt, !line.packed.empty());
  alone.Add(line);
  return alone.Whole() && alone.LooksSquare();
}

}  // namespace

void Extent::Add(const Line& line) {
  for (const Cell& cell : Cells(line)) {
    if (cell.empty()) continue;
    ++count_;
    largest_ = std::max(largest_, cell.value);
    if (cell.kind == Cell::Kind::kWord || cell.value > kMaxTile || seen_[cell.value]) continue;
    seen_[cell.value] = true;
    ++distinct_;
  }
  if (lines_++ == 0) {
    width_ = count_;
    has_rows_ = line.rows > 1 || (packed_ && line.filled > 1);
  } else {
    has_gap_ |= line.after_gap;
  }
  bytes_ += line.text.size();
}

bool Extent::Closed() const {
  if (has_rows_ || bytes_ > kMaxBoardBytes) return true;
  return size_ ? static_cast<int>(count_) >= size_->cells()
               : count_ > 2 * kMaxTile || lines_ > 2 * kMaxSide;
}

bool Extent::LooksSquare() const {
  const auto side = static_cast<uint32_t>(std::sqrt(count_));
  return side >= 3 && side * side == count_ && (lines_ == 1 || lines_ == side) && seen_[0] &&
         largest_ <= count_;
}

bool Extent::Takes(const Line& line) const {
  if (line.rows != 1 || line.labelled || line.size || Cells(line).empty()) return false;
  uint32_t width = 0;
  uint32_t repeats = 0;
  for (const Cell& cell : Cells(line)) {
    if (cell.empty()) continue;
    ++width;
    repeats += cell.kind != Cell::Kind::kWord && cell.value <= kMaxTile && seen_[cell.value];
  }
  if (2 * repeats > std::min(width, count_) || line.IsTitle()) return false;

  const bool aligned = width == width_;
  if (line.after_gap) {
    // An empty line ends a board, unless the rows are double-spaced or tiles are still missing.
    const bool nearly_aligned = width + 1 >= width_ && width <= width_ + 1;
    return nearly_aligned && repeats == 0 && !StandsAlone(line) &&
           (lines_ == 1 || has_gap_ || !Whole());
  }
  if (aligned) return packed_ || line.packed.empty() || !StandsAlone(line);
  // A line of another width is a ragged row, unless it or the lines above make a board already.
  const bool finished = Whole() && seen_[0] && (LooksSquare() || line.filled == 1);
  return !finished && !StandsAlone(line);
}

}  // namespace puzzle::cli
