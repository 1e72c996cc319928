// The two ways to run beams from a board to the goal.
#pragma once

#include <optional>

#include "engines/anytime/pace.h"
#include "engines/api/host.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// Whether the board is no larger than the core that DescendInStages leaves to its last stage.
bool IsSmall(Size size);

struct Descent {
  std::optional<Moves> moves;  // Nothing if it was stopped or failed.
  bool exhaustive = false;     // No wider beam would do better.
};

// Both take a solvable position with sides of at least 2, and throw std::bad_alloc if no beam fits
// in memory.

// One beam, ranked by the network, that wants fewer than `bound` moves. It is best on small boards
// and on nearly solved ones; on others it may stall, and the constructive solver finishes.
Descent DescendDirectly(Host host, const Position& position, const Allowance& allowance, int bound);

// Gathers the tiles, sweeps the outer lines, and solves the core directly. It fails only if it is
// stopped. The board must not be small.
Descent DescendInStages(Host host, const Position& position, const Allowance& allowance);

}  // namespace puzzle
