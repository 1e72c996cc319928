// Boards for tests, and a search too plain to share a fault with any engine.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "engines/puzzle/board.h"

namespace puzzle {

// Reads "1 0 3/4 2 5/7 8 6".
Board ParseBoard(const std::string& text);

struct Known {
  Board board;
  int distance;
};

// Every board that can reach `goal`, nearest first. For up to 9 cells, or a single line.
std::vector<Known> AllBoards(const Board& goal);

// The same, for looking a board's tiles up.
std::map<std::vector<Tile>, int> AllDistances(const Board& goal);

inline void PrintTo(const Board& board, std::ostream* out) { *out << board.ToString(); }

}  // namespace puzzle
