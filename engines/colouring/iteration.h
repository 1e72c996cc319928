// One iteration of IDA*: it looks for a solution of exactly one length, on one thread or on all.
#pragma once

#include "engines/colouring/beam_stack.h"

namespace puzzle::colouring {

// A rough timing on one thread.
inline constexpr double kSecondsPerNode = 2e-8;

// The bytes that an iteration needs with its narrowest steps, unless it is very deep.
inline constexpr uint64_t kMinIterationBytes = 1 << 20;

// Returns the moves of a solution from one of the roots, if there is one and `poll` stays true. No
// solution may be shorter, since the search relies on that. Throws std::bad_alloc.
std::optional<Moves> Iterate(std::span<const Root> roots, double expected_nodes, Host host,
                             const PollFunction& poll);

}  // namespace puzzle::colouring
