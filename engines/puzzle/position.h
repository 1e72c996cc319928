// A board as engines see it, with the goal folded into the names of its pieces.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "engines/puzzle/grid.h"

namespace puzzle {

// The size in the plugin ABI's puzzle_problem, which the rules do not otherwise know.
template <typename Problem>
Size SizeOf(const Problem& problem) {
  return {static_cast<int>(problem.width), static_cast<int>(problem.height)};
}

// Each piece is named after the cell where it belongs, so the goal is cells[i] == i, and the blank
// is the piece named `blank_home`.
struct Position {
  Size size;
  int blank_home = 0;
  std::vector<uint16_t> cells;

  // From a puzzle_problem.
  template <typename Problem>
  static Position From(const Problem& problem) {
    const Size size = SizeOf(problem);
    return {size, static_cast<int>(problem.blank_home),
            std::vector<uint16_t>(problem.cells, problem.cells + size.cells())};
  }

  // The reverse. The result points into this position.
  template <typename Problem>
  Problem To(uint32_t flags = 0) const {
    return {sizeof(Problem),
            static_cast<uint32_t>(size.width),
            static_cast<uint32_t>(size.height),
            static_cast<uint32_t>(blank_home),
            cells.data(),
            flags};
  }

  // The blank's cell. Linear time.
  int FindBlank() const { return std::ranges::find(cells, blank_home) - cells.begin(); }

  friend bool operator==(const Position&, const Position&) = default;
};

inline Position SolvedPosition(Size size, int blank_home) {
  Position position{size, blank_home, std::vector<uint16_t>(size.cells())};
  std::iota(position.cells.begin(), position.cells.end(), 0);
  return position;
}

}  // namespace puzzle
