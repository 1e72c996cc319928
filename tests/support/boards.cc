#include "tests/support/boards.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace puzzle {

Board ParseBoard(const std::string& text) {
  const int height = std::ranges::count(text, '/') + 1;
  std::string flat = text;
  std::ranges::replace(flat, '/', ' ');
  std::istringstream in(flat);
  const std::vector<uint32_t> tiles{std::istream_iterator<uint32_t>(in), {}};
  return {{static_cast<int>(tiles.size()) / height, height}, tiles};
}

std::vector<Known> AllBoards(const Board& goal) {
  std::vector<Known> boards = {{goal, 0}};
  absl::flat_hash_set<std::vector<Tile>> seen = {goal.tiles()};
  for (size_t i = 0; i < boards.size(); ++i) {
    for (const Move move : kMoves) {
      Board next = boards[i].board;
      if (next.Slide(move) && seen.insert(next.tiles()).second) {
        boards.push_back({next, boards[i].distance + 1});
      }
    }
  }
  return boards;
}

std::map<std::vector<Tile>, int> AllDistances(const Board& goal) {
  std::map<std::vector<Tile>, int> distances;
  for (const auto& [board, distance] : AllBoards(goal)) distances[board.tiles()] = distance;
  return distances;
}

}  // namespace puzzle
