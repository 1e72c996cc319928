// Lower bounds on a solution's length that need no table.
#pragma once

#include "engines/puzzle/metric.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// For any goal. Where all solutions have one parity, so has the bound.
int LowerBound(const Position& position, Metric metric);

// The rest count single tiles, and need a goal that is a board.

// The sum of each tile's distance from its home.
int ManhattanDistance(const Position& position);

// The fewest tiles that must leave a line so that those whose home is in it can pass each other:
// all of them but a longest increasing subsequence. Each costs two more moves.
int RowConflicts(const Position& position, int row);
int ColumnConflicts(const Position& position, int column);

// The Manhattan distance, plus two for each conflict in a row or column.
int LinearConflictDistance(const Position& position);

}  // namespace puzzle
