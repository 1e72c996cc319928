// Seeded positions for any home of the blank.
#pragma once

#include <numeric>

#include "engines/puzzle/position.h"
#include "engines/puzzle/random.h"

namespace puzzle::idastar {

// The tiles in order, around a blank at `blank_home`.
inline Board GoalWithBlankAt(Size size, int blank_home) {
  std::vector<uint32_t> tiles(size.cells() - 1);
  std::iota(tiles.begin(), tiles.end(), 1);
  tiles.insert(tiles.begin() + blank_home, 0);
  return {size, tiles};
}

// `walk` random moves from that goal, or uniform if it is 0.
inline Position Shuffled(Size size, int blank_home, int walk, Random& random) {
  const Board goal = GoalWithBlankAt(size, blank_home);
  const Board board = walk > 0 ? RandomWalk(goal, walk, random) : RandomBoard(goal, random);
  Position position{size, blank_home};
  for (const Tile tile : board.tiles()) {
    position.cells.push_back(tile == 0 ? blank_home : tile - (tile <= blank_home ? 1 : 0));
  }
  return position;
}

}  // namespace puzzle::idastar
