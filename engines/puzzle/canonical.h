// Reduces every goal to one of a few, so that engines need tables only for those.
#pragma once

#include "engines/puzzle/board.h"
#include "engines/puzzle/position.h"

namespace puzzle {

struct Canonical {
  // Its width is at least its height, and its blank's home is the least cell of its symmetry class.
  Position position;
  // Takes the board's moves to the position's; its inverse takes them back.
  Symmetry symmetry;
};

// `board` and `goal` must have the same size.
Canonical Canonicalize(const Board& board, const Board& goal);

}  // namespace puzzle
