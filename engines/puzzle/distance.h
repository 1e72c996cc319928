// Lower bounds on a solution's length that need no table. Each has the parity of all solutions.
#pragma once

#include "engines/puzzle/position.h"

namespace puzzle {

// The sum of each tile's distance from its home.
int ManhattanDistance(const Position& position);

// The fewest tiles that must leave a line so that those whose home is in it can pass each other:
// all of them but a longest increasing subsequence. Each costs two more moves.
int RowConflicts(const Position& position, int row);
int ColumnConflicts(const Position& position, int column);

// The Manhattan distance, plus two for each conflict in a row or column.
int LinearConflictDistance(const Position& position);

}  // namespace puzzle
