// The second stage on a large board: solves it from the outside in, once tiles are near home.
#pragma once

#include "engines/anytime/pace.h"
#include "engines/anytime/peeling.h"
#include "engines/anytime/trail.h"
#include "engines/api/host.h"

namespace puzzle {

// Extends the trail until the first `count` cells of the peeling are solved, which must leave at
// least five. False if the host stopped it. Throws std::bad_alloc if no beam fits in memory.
bool Sweep(Host host, const Peeling& peeling, int count, Trail& trail, const Allowance& allowance);

}  // namespace puzzle
