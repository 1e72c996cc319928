#include "tests/support/reference.h"

#include <deque>

namespace puzzle {

std::vector<std::pair<Moves, Board>> Neighbors(const Board& board, Metric metric) {
  std::vector<std::pair<Moves, Board>> neighbors;
  for (const Move move : kMoves) {
    Moves moves;
    for (Board next = board; (moves.empty() || metric == Metric::kSlides) && next.Slide(move);) {
      moves.push_back(move);
      neighbors.emplace_back(moves, next);
    }
  }
  return neighbors;
}

Reference::Reference(Size size, const std::vector<uint32_t>& cells, std::vector<uint32_t> tiles,
                     Metric metric)
    : goal(size, cells), metric(metric) {
  const auto fits = [](uint32_t cell, uint32_t tile) {
    return cell == Goal::kOpen || cell == tile;
  };
  std::deque<Board> queue;
  std::ranges::sort(tiles);
  do {
    const Board& board = boards.emplace_back(size, tiles, Numbering::kMayRepeat);
    const bool is_solved = std::ranges::equal(cells, tiles, fits);
    distances[board.tiles()] = is_solved ? 0 : -1;
    if (is_solved) queue.push_back(board);
  } while (std::next_permutation(tiles.begin(), tiles.end()));
  for (; !queue.empty(); queue.pop_front()) {
    for (const auto& [moves, next] : Neighbors(queue.front(), metric)) {
      if (Distance(next) >= 0) continue;
      distances[next.tiles()] = Distance(queue.front()) + 1;
      queue.push_back(next);
    }
  }
}

Reference RandomReference(Size size, Metric metric, Random& random, double max_boards) {
  std::vector<uint32_t> tiles(size.cells());
  do {
    // Each tile has a number of its own, or shares one with a random share of the others.
    const uint64_t odds = random.Below(5);
    for (int i = 1; i < size.cells(); ++i) {
      tiles[i] = i > 1 && random.Below(4) < odds ? tiles[1 + random.Below(i - 1)] : i;
    }
  } while (CountArrangements({tiles.begin(), tiles.end()}) > max_boards);
  std::vector<uint32_t> cells = tiles;
  random.Shuffle(cells);
  const uint64_t open = random.Below(2) == 0 ? random.Below(3) : random.Below(size.cells());
  std::fill_n(cells.begin(), std::min<uint64_t>(open, size.cells() - 1), Goal::kOpen);
  random.Shuffle(cells);
  return {size, cells, tiles, metric};
}

}  // namespace puzzle
