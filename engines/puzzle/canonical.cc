#include "engines/puzzle/canonical.h"

#include <algorithm>
#include <utility>

namespace puzzle {

Canonical Canonicalize(const Board& board, const Board& goal) {
  const Size size = board.size();
  const Symmetry symmetry = std::ranges::min(Symmetry::All(), {}, [&](Symmetry candidate) {
    return std::pair(candidate.Apply(size).height, candidate.Apply(size, goal.blank()));
  });
  std::vector<uint16_t> home(size.cells());
  for (int cell = 0; cell < size.cells(); ++cell) {
    home[goal.tiles()[cell]] = symmetry.Apply(size, cell);
  }
  Position position{symmetry.Apply(size), home[0], std::vector<uint16_t>(size.cells())};
  for (int cell = 0; cell < size.cells(); ++cell) {
    position.cells[home[goal.tiles()[cell]]] = home[board.tiles()[cell]];
  }
  return {std::move(position), symmetry};
}

}  // namespace puzzle
