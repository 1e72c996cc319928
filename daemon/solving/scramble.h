// Random walks that end at a chosen linear-conflict distance.
#pragma once

#include <functional>

#include "engines/puzzle/grid.h"
#include "engines/puzzle/random.h"

namespace puzzle::daemon {

// Walks from the goal until the linear-conflict distance is `aim`, and returns the moves. With
// `wander` it starts as a plain random walk, and leans outwards more and more; without, it steps
// outwards whenever it can. If the aim proves out of reach, or `poll` returns false, it ends short
// of it. The number of moves always has the parity of `aim`. Needs at least 2x2 cells.
Moves Scramble(Size size, int blank_home, int aim, bool wander, Random& random,
               const std::function<bool()>& poll);

}  // namespace puzzle::daemon
