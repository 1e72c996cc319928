// Fills a partition's table by breadth-first search, a whole row of permutations at a time.
#pragma once

#include <cstdint>

#include "engines/patterns/pattern_table.h"

namespace puzzle::patterns {

// Writes the table into layout.bytes() zeroed bytes. It borrows about as much memory again as the
// largest pattern takes, and throws std::bad_alloc if the host refuses it.
void FillPatternTable(const TableLayout& layout, Host host, uint64_t* words);

}  // namespace puzzle::patterns
