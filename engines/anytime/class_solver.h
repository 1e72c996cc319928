// The plan for a goal with identical tiles or open cells.
#pragma once

#include "engines/api/host.h"
#include "engines/puzzle/metric.h"
#include "engines/puzzle/position.h"

namespace puzzle::anytime {

// Reports solutions until the time is up, or it has nothing more to try. The position must have
// classes, and no side under 2. Throws std::bad_alloc.
void SolveWithClasses(Host host, const Position& position, Metric metric);

}  // namespace puzzle::anytime
