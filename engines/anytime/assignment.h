// Reduces a goal with classes to a goal that is a board, by giving each tile a home of its own.
#pragma once

#include "engines/puzzle/position.h"

namespace puzzle::anytime {

// Returns a solvable position without classes, in which tiles are near their homes. Any solution of
// it also solves `position`, which must be solvable, have classes, and have no side under 2.
Position AssignHomes(const Position& position);

// Returns how many of `moves` it takes until `position` is first solved. They must solve it.
size_t MovesUntilSolved(Position position, std::span<const Move> moves);

}  // namespace puzzle::anytime
