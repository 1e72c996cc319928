// Fills a colouring's table. Each node's entry is bit 1 of its distance from the goal.
//
// That is enough, because the graph is bipartite and all goals are on one side: neighbours differ
// by exactly one, and d - 1 and d + 1 differ in bit 1.
#pragma once

#include "engines/api/host.h"
#include "engines/colouring/ranking.h"

namespace puzzle::colouring {

// Writes Ranking::bytes() zeroed bytes, on all of the host's threads, and returns the number of
// nodes at each distance. It borrows twice as many bytes, and throws std::bad_alloc without them.
std::vector<uint64_t> FillTable(const Colouring& colouring, Host host, uint32_t* table);

}  // namespace puzzle::colouring
