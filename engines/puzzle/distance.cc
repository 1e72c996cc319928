#include "engines/puzzle/distance.h"

#include <algorithm>
#include <array>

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

}  // namespace

int ManhattanDistance(const Position& position) {
  int sum = 0;
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    const int tile = position.cells[cell];
    if (tile != position.blank_home) sum += position.size.Distance(cell, tile);
  }
  return sum;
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
  int conflicts = 0;
  for (int row = 0; row < position.size.height; ++row) conflicts += RowConflicts(position, row);
  for (int column = 0; column < position.size.width; ++column) {
    conflicts += ColumnConflicts(position, column);
  }
  return ManhattanDistance(position) + 2 * conflicts;
}

}  // namespace puzzle
