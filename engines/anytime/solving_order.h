// The order in which a board's cells are solved, line by line from the outside in.
//
// Each line shortens the longer dimension, at the side that is farther from the blank's home, and
// starts near the end of the line before. The unsolved cells always form a rectangle around the
// blank's home, and the last one is 2x2.
#pragma once

#include "engines/api/memory.h"
#include "engines/puzzle/position.h"

namespace puzzle::anytime {

struct Rectangle {
  int left = 0, top = 0;
  Size size;

  // Converts `local`, a cell of this rectangle, to a cell of the `board` that contains it.
  int Cell(Size board, int local) const {
    return (top + size.Row(local)) * board.width + left + size.Column(local);
  }
};

// A cell's ordinal is its place in the order, from 0. The class is immutable, so thread-safe.
class SolvingOrder {
 public:
  struct Line {
    int begin, end;  // Its cells have the ordinals in [begin, end).
    Move inward;     // This leads towards the lines that follow.
    Rectangle rest;  // This is still unsolved after the line.
  };

  // Both sides must be at least 2.
  SolvingOrder(Host host, Size size, int blank_home);

  const BudgetVector<Line>& lines() const { return lines_; }
  int Ordinal(int cell) const { return ordinals_[cell]; }
  int Cell(int ordinal) const { return cells_[ordinal]; }

  // Counts the solved cells at the start of the order. The first `known` are not checked.
  int SolvedPrefix(const Position& position, int known = 0) const;

 private:
  void Append(Size board, const Rectangle& area);

  BudgetVector<Line> lines_;
  BudgetVector<int> cells_, ordinals_;
};

}  // namespace puzzle::anytime
