// Spends the host's time on ever shorter solutions.
#pragma once

#include "engines/api/host.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// Reports a first solution unless the host has one, and then each shorter one that it finds.
// Returns when the host stops it, or when more time would not help. `position` must be solvable,
// and at least as wide as it is high. Throws std::bad_alloc if the host's memory holds no beam.
void SearchAnytime(Host host, const Position& position);

}  // namespace puzzle
