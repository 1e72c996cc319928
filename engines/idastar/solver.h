// The engine's three calls. Each takes a solvable position, and may run on many threads at once.
#pragma once

#include "engines/api/host.h"
#include "engines/idastar/catalog.h"
#include "engines/idastar/deepening.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// Searches with the strongest of `tiers` that is in memory, or with none, and moves on to a
// stronger one when it arrives. It never waits for a table. Throws std::bad_alloc.
void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy);

// A rough guess at the seconds that Solve takes on one thread, or 0 if it only has to read a table.
double EstimateSeconds(const Position& position, std::deque<Tier>& tiers, Host host);

// Waits for every table that the budget can hold. Throws std::bad_alloc if that leaves out a tier.
void Prepare(std::deque<Tier>& tiers, Host host);

}  // namespace puzzle
