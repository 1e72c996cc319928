// A board as engines see it, with the goal folded into the names of its pieces.
#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "engines/puzzle/grid.h"

namespace puzzle {

// Each piece is named after the first cell that needs it, and the blank is the piece named
// `blank_home`. If the goal is a board, it is therefore cells[i] == i. Tiles that no cell needs are
// all named after the first open cell, and a blank that no cell needs after the last.
struct Position {
  static constexpr uint16_t kOpen = 0xffff;

  Size size;
  int blank_home = 0;
  std::vector<uint16_t> cells;
  // The piece that each cell needs, or kOpen. It is empty if the goal is a board.
  std::vector<uint16_t> goal;

  bool has_classes() const { return !goal.empty(); }
  int Wanted(int cell) const { return has_classes() ? goal[cell] : cell; }
  bool Accepts(int cell, int piece) const { return Wanted(cell) == piece || Wanted(cell) == kOpen; }
  // Whether the blank may end on any open cell, and not only on `blank_home`.
  bool has_free_blank() const { return Wanted(blank_home) == kOpen; }

  // The blank's cell. Linear time.
  int FindBlank() const { return std::ranges::find(cells, blank_home) - cells.begin(); }

  friend bool operator==(const Position&, const Position&) = default;
};

inline Position SolvedPosition(Size size, int blank_home) {
  Position position{size, blank_home, std::vector<uint16_t>(size.cells())};
  std::iota(position.cells.begin(), position.cells.end(), 0);
  return position;
}

// Returns the position whose board is the goal of this one, and whose goal is its board. Its
// solutions are those of this one, reversed. The goal must be a board.
inline Position Inverse(const Position& position) {
  Position inverse{position.size, position.FindBlank(), position.cells};
  for (int cell = 0; cell < position.size.cells(); ++cell)
    inverse.cells[position.cells[cell]] = cell;
  return inverse;
}

// Whether any moves solve it. Linear time, but quadratic on a single row or column.
bool IsSolvable(Position position);

// The pieces that are left for the open cells, in order. The goal must have classes.
std::vector<uint16_t> SparePieces(const Position& position);

// Calls `use` with each solved position that has the pieces of `position`, until it returns false.
// Returns whether there were no more. Some of them may be out of the position's reach.
bool ForEachSolved(Position position, absl::FunctionRef<bool(const Position&)> use);

// On a single row or column, where tiles cannot pass each other: the moves to the nearest solved
// position, or nothing if none can be reached.
std::optional<Moves> SolveLine(const Position& position);

}  // namespace puzzle
