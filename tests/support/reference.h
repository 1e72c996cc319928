// Random goals with identical tiles and open cells, and their distances by plain breadth-first
// search. It uses only Board::Slide, so that it shares no fault with the rules or an engine.
#pragma once

#include <map>
#include <vector>

#include "engines/puzzle/random.h"

namespace puzzle {

// Each board that one move of the metric leads to, with the letters of that move.
std::vector<std::pair<Moves, Board>> Neighbors(const Board& board, Metric metric);

struct Reference {
  // Searches all arrangements of `tiles`. A cell of `cells` needs a number, or is Goal::kOpen.
  Reference(Size size, const std::vector<uint32_t>& cells, std::vector<uint32_t> tiles,
            Metric metric);

  // -1 if the board is unsolvable.
  int Distance(const Board& board) const { return distances.at(board.tiles()); }

  Goal goal;
  Metric metric;
  std::vector<Board> boards;
  std::map<std::vector<Tile>, int> distances;
};

// A goal of any kind, with tiles that fit it and that have at most `max_boards` arrangements.
Reference RandomReference(Size size, Metric metric, Random& random, double max_boards = 5040);

}  // namespace puzzle
