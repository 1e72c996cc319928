// Turns a board and its goal into the position that engines get. Of the goals that differ only by
// the tiles' numbers or by a symmetry, engines see just one, and need tables only for that.
#pragma once

#include "engines/puzzle/goal.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// The position of `board` after `symmetry`.
Position ToPosition(const Board& board, const Goal& goal, Symmetry symmetry = {});

// The position with its rows for columns.
Position Transposed(const Position& position);

struct Canonical {
  // Its width is at least its height. If the blank has one home, that is the least cell of its
  // symmetry class.
  Position position;
  // Takes the board's moves to the position's; its inverse takes them back.
  Symmetry symmetry;
};

Canonical Canonicalize(const Board& board, const Goal& goal);

}  // namespace puzzle
