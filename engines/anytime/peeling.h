// The order in which a board is solved from the outside in.
//
// Each step takes a line off the longer dimension, at the side that is farther from the blank's
// home, and starts near where the last line ended. What is left is always a rectangle around the
// blank's home, and at last 2x2.
#pragma once

#include <vector>

#include "engines/puzzle/position.h"

namespace puzzle {

struct Rectangle {
  int left = 0;
  int top = 0;
  Size size;

  // The cell of a `board` that is this rectangle's own cell `local`.
  int Cell(Size board, int local) const {
    return (top + size.Row(local)) * board.width + left + size.Column(local);
  }
};

// Immutable, so thread-safe. Both sides of the board must be at least 2.
class Peeling {
 public:
  struct Line {
    int begin;       // The rank of its first cell.
    int end;         // Just past the rank of its last.
    Move inward;     // Towards the lines that follow.
    Rectangle rest;  // What is left without it.
  };

  Peeling(Size size, int blank_home);

  const std::vector<Line>& lines() const { return lines_; }
  // A cell's rank is its place in the order. The last four are the final 2x2.
  int Rank(int cell) const { return ranks_[cell]; }
  int Cell(int rank) const { return cells_[rank]; }

  // The first rank from `rank` on whose piece is not at home, or the number of cells.
  int Front(const Position& position, int rank = 0) const;

 private:
  void Append(Size board, const Rectangle& area);

  std::vector<Line> lines_;
  std::vector<int> cells_, ranks_;
};

}  // namespace puzzle
