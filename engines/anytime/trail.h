// A position and the moves that led to it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engines/puzzle/position.h"

namespace puzzle {

// A solution in the making, which the stages of a solver hand to each other. A plain value.
class Trail {
 public:
  explicit Trail(Position start) : position_(std::move(start)), where_(position_.cells.size()) {
    for (int cell = 0; cell < size().cells(); ++cell) where_[position_.cells[cell]] = cell;
  }

  const Position& position() const { return position_; }
  Size size() const { return position_.size; }
  int Where(int piece) const { return where_[piece]; }
  int blank() const { return Where(position_.blank_home); }
  const Moves& moves() const { return moves_; }

  // The move must be legal. One that undoes the last removes it.
  void Slide(Move move) {
    const int from = blank();
    const int to = from + size().Step(move);
    std::swap(where_[position_.cells[from]], where_[position_.cells[to]]);
    std::swap(position_.cells[from], position_.cells[to]);
    if (!moves_.empty() && moves_.back() == Opposite(move)) {
      moves_.pop_back();
    } else {
      moves_.push_back(move);
    }
  }

  void Slide(std::span<const Move> moves) {
    for (const Move move : moves) Slide(move);
  }

 private:
  Position position_;
  std::vector<uint16_t> where_;
  Moves moves_;
};

}  // namespace puzzle
