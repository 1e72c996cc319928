// Finds a shortest solution with whatever tables the host has, and changes to better ones as they
// arrive.
#pragma once

#include "engines/api/host.h"
#include "engines/colouring/colouring.h"

namespace puzzle::colouring {

// Raises the host's lower bound until it reports a solution, the bounds meet, or the host says to
// stop. With `may_give_up` it returns once the next iteration cannot finish in time. The position
// must have at most kMaxCells, and both sides must be at least 2. Throws std::bad_alloc.
void Solve(const Position& position, Metric metric, Host host, bool may_give_up);

}  // namespace puzzle::colouring
