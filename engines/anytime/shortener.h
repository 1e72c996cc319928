// The plan by which the engine spends the host's time on ever shorter solutions.
#pragma once

#include "engines/anytime/stages.h"

namespace puzzle::anytime {

inline constexpr int kFirstWidth = 16, kMaxWidth = 1 << 21;

// Returns the bytes that one run may take: its moves, and those of a stage.
uint64_t RunBytes(Size size, int width);

// Reports solutions until the time is up, or it has nothing more to try. It starts from the
// solution `known`, unless that is empty. The position must have no classes, and no side under 2.
// Throws std::bad_alloc.
void SolveAndShorten(Host host, const Position& position, Metric metric, Moves known);

}  // namespace puzzle::anytime
