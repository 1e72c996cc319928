#include "engines/puzzle/goal.h"

#include <numeric>
#include <vector>

namespace puzzle {
namespace {

void FillSnail(Size size, std::vector<uint32_t>& tiles) {
  constexpr std::array kClockwise = {Move::kRight, Move::kDown, Move::kLeft, Move::kUp};
  int cell = 0;
  int turns = 0;
  for (int tile = 1; tile < size.cells(); ++tile) {
    tiles[cell] = tile;
    const int ahead = size.Neighbor(cell, kClockwise[turns % 4]);
    if (ahead < 0 || tiles[ahead] != 0) ++turns;
    cell += size.Step(kClockwise[turns % 4]);
  }
}

// Whether it takes an odd number of swaps to sort `tiles`.
bool IsOdd(std::vector<Tile> tiles) {
  bool odd = false;
  for (size_t cell = 0; cell < tiles.size(); ++cell) {
    for (; tiles[cell] != cell; odd = !odd) std::swap(tiles[cell], tiles[tiles[cell]]);
  }
  return odd;
}

std::vector<Tile> WithoutBlank(const Board& board) {
  std::vector<Tile> tiles = board.tiles();
  tiles.erase(tiles.begin() + board.blank());
  return tiles;
}

}  // namespace

Board MakeGoal(Size size, StandardGoal goal) {
  std::vector<uint32_t> tiles(CheckedSize(size.width, size.height).cells());
  switch (goal) {
    case StandardGoal::kLast:
      std::iota(tiles.begin(), tiles.end() - 1, 1);
      break;
    case StandardGoal::kFirst:
      std::iota(tiles.begin(), tiles.end(), 0);
      break;
    case StandardGoal::kSnail:
      FillSnail(size, tiles);
      break;
  }
  return {size, tiles};
}

bool IsSolvable(const Board& board, const Board& goal) {
  const Size size = board.size();
  // In a single line, tiles cannot pass each other.
  if (size.width == 1 || size.height == 1) return WithoutBlank(board) == WithoutBlank(goal);
  // Each move is one swap, and takes the blank one step: the two parities change together.
  const bool odd_swaps = IsOdd(board.tiles()) != IsOdd(goal.tiles());
  return odd_swaps == (size.Distance(board.blank(), goal.blank()) % 2 == 1);
}

}  // namespace puzzle
