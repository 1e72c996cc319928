// A position that keeps its linear-conflict distance up to date as tiles slide.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/puzzle/distance.h"

namespace puzzle {

// A move takes time in proportion to at most one line's length. A plain value.
class ConflictBoard {
 public:
  // What a move did, which Undo needs to take it back.
  struct Change {
    Move move;
    int8_t distance;   // What it added to the distance: 1 or -1.
    int8_t conflicts;  // What it added to the conflicts of `line`.
    uint8_t line;
  };

  explicit ConflictBoard(const Position& position)
      : position_(position),
        blank_(position.FindBlank()),
        distance_(LinearConflictDistance(position)) {
    const Size size = position.size;
    cells_.reserve(size.cells());
    for (int cell = 0; cell < size.cells(); ++cell) {
      cells_.push_back({static_cast<uint8_t>(size.Row(cell)),
                        static_cast<uint8_t>(size.Column(cell)), size.LegalMoves(cell)});
    }
    for (int y = 0; y < size.height; ++y) conflicts_.push_back(RowConflicts(position, y));
    for (int x = 0; x < size.width; ++x) conflicts_.push_back(ColumnConflicts(position, x));
  }

  // Equals LinearConflictDistance of the position reached.
  int distance() const { return distance_; }
  MoveSet LegalMoves() const { return cells_[blank_].moves; }

  // `move` must be legal.
  Change Slide(Move move) {
    const int cell = blank_ + position_.size.Step(move);
    const bool vertical = IsVertical(move);
    const auto line_of = [&](int c) -> int { return vertical ? cells_[c].row : cells_[c].column; };
    const int home = line_of(position_.cells[cell]);
    const int from = line_of(cell);
    const int to = line_of(blank_);
    SwapBlank(cell);

    Change change{move, static_cast<int8_t>(std::abs(to - home) - std::abs(from - home))};
    // The order within a line changes only when a tile enters or leaves it, and matters only if the
    // tile's home is there.
    if (home == from || home == to) {
      change.line = vertical ? home : position_.size.height + home;
      const int now = vertical ? RowConflicts(position_, home) : ColumnConflicts(position_, home);
      change.conflicts = static_cast<int8_t>(now - conflicts_[change.line]);
      change.distance += 2 * change.conflicts;
      conflicts_[change.line] = now;
    }
    distance_ += change.distance;
    return change;
  }

  // `change` must be the last that has not been undone.
  void Undo(Change change) {
    SwapBlank(blank_ - position_.size.Step(change.move));
    conflicts_[change.line] -= change.conflicts;
    distance_ -= change.distance;
  }

 private:
  struct Cell {
    uint8_t row;
    uint8_t column;
    MoveSet moves;
  };

  void SwapBlank(int cell) {
    std::swap(position_.cells[blank_], position_.cells[cell]);
    blank_ = cell;
  }

  Position position_;
  int blank_;
  int distance_;
  std::vector<Cell> cells_;
  std::vector<uint8_t> conflicts_;  // Of each row, then of each column.
};

}  // namespace puzzle
