#include "engines/puzzle/random.h"

#include <optional>
#include <utility>
#include <vector>

namespace puzzle {

uint64_t Random::Below(uint64_t count) {
  const uint64_t surplus = -count % count;  // 2^64 mod count: the draws that would bias the rest.
  uint64_t draw = engine_();
  while (draw < surplus) draw = engine_();
  return draw % count;
}

Board RandomBoard(const Goal& goal, Random& random) {
  const Size size = goal.size();
  const Board example = goal.Example();
  std::vector<uint32_t> tiles(example.tiles().begin(), example.tiles().end());
  if (size.width == 1 || size.height == 1) {
    tiles.erase(tiles.begin() + example.blank());
    tiles.insert(tiles.begin() + random.Below(size.cells()), 0);
    return {size, tiles, Numbering::kMayRepeat};
  }
  random.Shuffle(tiles);
  Board board(size, tiles, Numbering::kMayRepeat);
  if (IsSolvable(board, goal)) return board;
  // Swapping two tiles pairs each unsolvable board with one solvable board.
  const int first = board.blank() < 2 ? 2 : 0;
  std::swap(tiles[first], tiles[first + 1]);
  return {size, tiles, Numbering::kMayRepeat};
}

Board RandomWalk(Board board, int moves, Random& random) {
  std::optional<Move> back;
  for (int made = 0; made < moves && board.size().cells() > 1; ++made) {
    std::array<Move, 4> onward;
    int count = 0;
    for (const Move move : kMoves) {
      if (move != back && board.size().Neighbor(board.blank(), move) >= 0) onward[count++] = move;
    }
    const Move move = count == 0 ? *back : onward[random.Below(count)];
    board.Slide(move);
    back = Opposite(move);
  }
  return board;
}

}  // namespace puzzle
