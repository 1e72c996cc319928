// Random walks from the goal that end at a chosen linear-conflict distance. The same seed gives the
// same walk on every platform. The board must have at least 2x2 cells.
#pragma once

#include <optional>

#include "daemon/host/request_context.h"
#include "engines/puzzle/position.h"
#include "engines/puzzle/random.h"

namespace puzzle::daemon {

// With `wander` it starts as a plain random walk, and prefers moves away from the goal more and
// more; without, it prefers them from the start. If `distance` proves out of reach, or at a limit
// of the context, it ends short of it. Its length always has the parity of `distance`.
Moves Scramble(RequestContext& context, const Position& goal, int distance, bool wander,
               Random& random);

// A walk whose every move adds one to the distance, so that no search is needed to prove it a
// shortest one. Returns nothing if it finds none in a bounded number of tries, or at a limit.
std::optional<Moves> ScrambleOutwards(RequestContext& context, const Position& goal, int distance,
                                      Random& random);

}  // namespace puzzle::daemon
