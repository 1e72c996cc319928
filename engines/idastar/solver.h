// The engine's calls. Positions must be solvable. Each call may run on many threads at once.
#pragma once

#include "engines/idastar/catalog.h"
#include "engines/idastar/planner.h"

namespace puzzle::idastar {

// Searches with the strongest of `tiers` that is in memory, or with none, and moves on to a
// stronger one when it arrives. It never waits for a table. Throws std::bad_alloc.
void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy);

// Returns the bytes that Solve reserves on one thread. Only a very deep search takes more.
uint64_t MinMemory(Size size);

// Guesses the seconds that Solve takes on one thread, or returns 0 if it only has to read a table.
double EstimateSeconds(const Position& position, std::deque<Tier>& tiers, Host host);

// Waits for every table that the budget can hold. Throws std::bad_alloc if that leaves out a tier.
void Prepare(std::deque<Tier>& tiers, Host host);

}  // namespace puzzle::idastar
