#include "engines/puzzle/distance.h"

#include <algorithm>
#include <array>

#include "engines/puzzle/canonical.h"

namespace puzzle {
namespace {

template <typename Belongs>
int Conflicts(const Position& position, int first, int step, int count, Belongs belongs) {
  std::array<uint16_t, kMaxSide> tails;  // The least last tile of a subsequence of each length.
  auto* end = tails.data();
  int residents = 0;
  for (int i = 0; i < count; ++i) {
    const uint16_t tile = position.cells[first + i * step];
    if (tile == position.blank_home || !belongs(tile)) continue;
    ++residents;
    auto* tail =
        end == tails.data() || end[-1] < tile ? end++ : std::lower_bound(tails.data(), end, tile);
    *tail = tile;
  }
  return residents - static_cast<int>(end - tails.data());
}

AxisMoves ManhattanMoves(const Position& position) {
  const Size size = position.size;
  AxisMoves moves;
  for (int cell = 0; cell < size.cells(); ++cell) {
    const int tile = position.cells[cell];
    if (tile == position.blank_home) continue;
    moves.horizontal += std::abs(size.Column(cell) - size.Column(tile));
    moves.vertical += std::abs(size.Row(cell) - size.Row(tile));
  }
  return moves;
}

AxisMoves ConflictMoves(const Position& position) {
  AxisMoves moves = ManhattanMoves(position);
  for (int y = 0; y < position.size.height; ++y) moves.vertical += 2 * RowConflicts(position, y);
  for (int x = 0; x < position.size.width; ++x)
    moves.horizontal += 2 * ColumnConflicts(position, x);
  return moves;
}

// Counts the pairs of tiles that are out of order as the rows are read. On a board of two columns,
// each vertical move takes a tile past exactly one other, so a solution has at least as many.
int Inversions(const Position& position) {
  int count = 0;
  for (auto tile = position.cells.begin(); tile != position.cells.end(); ++tile) {
    if (*tile == position.blank_home) continue;
    count += std::count_if(position.cells.begin(), tile, [&](int earlier) {
      return earlier > *tile && earlier != position.blank_home;
    });
  }
  return count;
}

// The moves along the columns that the tiles need. If a class has fewer tiles than cells on one
// side of a line between two rows, the tiles that it lacks must cross that line.
int VerticalMoves(const Position& position) {
  std::vector<int> spare(position.cells.size());
  for (const uint16_t piece : SparePieces(position)) ++spare[piece];
  std::vector<int> excess(position.cells.size());  // By piece: its tiles less its cells, so far.
  int crossing = 0;
  const auto add = [&](int piece, int change) {
    if (piece == position.blank_home || piece == Position::kOpen) return;
    const auto lacking = [&] {
      return std::max({-excess[piece], excess[piece] - spare[piece], 0});
    };
    crossing -= lacking();
    excess[piece] += change;
    crossing += lacking();
  };
  int moves = 0;
  for (int cell = 0; cell < position.size.cells(); moves += crossing) {
    for (const int end = cell + position.size.width; cell < end; ++cell) {
      add(position.cells[cell], 1);
      add(position.goal[cell], -1);
    }
  }
  return moves;
}

int ClassBound(const Position& position, Metric metric) {
  const Size size = position.size;
  const int least =
      LeastLength(metric, size, {VerticalMoves(Transposed(position)), VerticalMoves(position)});
  // A tile must also enter each cell that lacks its own, and a move serves at most a line of them.
  int wrong = 0;
  for (int cell = 0; cell < size.cells(); ++cell)
    wrong += !position.Accepts(cell, position.cells[cell]);
  const bool is_blank_away =
      !position.Accepts(position.blank_home, position.cells[position.blank_home]);
  const int per_move =
      metric == Metric::kTiles ? 1 : std::max({size.width - 1, size.height - 1, 1});
  const int bound =
      std::max({least, (wrong - is_blank_away + per_move - 1) / per_move, std::min(wrong, 1)});
  if (metric != Metric::kTiles || position.has_free_blank()) return bound;
  return bound + (bound + size.Distance(position.FindBlank(), position.blank_home)) % 2;
}

}  // namespace

int LowerBound(const Position& position, Metric metric) {
  if (position.has_classes()) return ClassBound(position, metric);
  AxisMoves moves = ConflictMoves(position);
  if (position.size.width == 2) moves.vertical = std::max(moves.vertical, Inversions(position));
  if (position.size.height == 2) {
    moves.horizontal = std::max(moves.horizontal, Inversions(Transposed(position)));
  }
  return LeastLength(metric, position.size, moves);
}

int ManhattanDistance(const Position& position) {
  return LeastLength(Metric::kTiles, position.size, ManhattanMoves(position));
}

int RowConflicts(const Position& position, int row) {
  const int width = position.size.width;
  const int first = row * width;
  return Conflicts(position, first, 1, width,
                   [&](int tile) { return tile >= first && tile < first + width; });
}

int ColumnConflicts(const Position& position, int column) {
  const Size size = position.size;
  return Conflicts(position, column, size.width, size.height,
                   [&](int tile) { return size.Column(tile) == column; });
}

int LinearConflictDistance(const Position& position) {
  return LeastLength(Metric::kTiles, position.size, ConflictMoves(position));
}

}  // namespace puzzle
