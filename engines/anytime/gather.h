// The first stage on a large board: brings every tile near its home.
#pragma once

#include "engines/anytime/pace.h"
#include "engines/anytime/trail.h"
#include "engines/api/host.h"

namespace puzzle {

// Extends the trail until tiles are near home, or it stops paying, or the allowance or the host
// ends it. Both sides must be at least 2. Throws std::bad_alloc if no beam fits in memory.
void Gather(Host host, Trail& trail, const Allowance& allowance);

}  // namespace puzzle
