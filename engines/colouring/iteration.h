// One iteration of IDA*: it looks for a solution of exactly one length, on one thread or on all.
#pragma once

#include <functional>

#include "engines/colouring/catalog.h"

namespace puzzle::colouring {

// A rough timing on one thread.
inline constexpr double kSecondsPerNode = 2e-8;

// Counts nodes and says whether to go on, as Host::Poll does and under the same rules.
using PollFunction = std::function<bool(uint64_t nodes)>;

// Where the search of one ending starts.
struct Root {
  const Graph* graph;
  std::span<const Heuristic> heuristics;
  Node node;
  int blank;  // Its cell on the board.
  int steps;  // From the node to the goal.
  std::array<uint8_t, kMaxViews> slacks{};
  bool is_transposed;
};

// The bytes that an iteration needs on one thread.
uint64_t MinIterationBytes();

// Returns the moves of a solution from one of the roots, if there is one and `poll` stays true. No
// solution may be shorter, since the search relies on that. Throws std::bad_alloc.
std::optional<Moves> Iterate(std::span<const Root> roots, double expected_nodes, Host host,
                             const PollFunction& poll);

}  // namespace puzzle::colouring
