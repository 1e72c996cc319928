// The engine's search. The position must be solvable. Many threads may call it at once.
#pragma once

#include "engines/idastar/catalog.h"
#include "engines/idastar/planner.h"

namespace puzzle::idastar {

// Guesses the time of a proof on one thread, from the linear-conflict distance.
double SecondsWithStrongTier(Size size, int conflict_distance);

// Searches with the strongest of `tiers` that is in memory, or with none, and moves on to a
// stronger one when it arrives. It never waits for a table. Throws std::bad_alloc.
void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy);

}  // namespace puzzle::idastar
