// Fills a partition's table by breadth-first search, a whole row of tile orders at a time.
#pragma once

#include <cstdint>

#include "engines/patterns/build_host.h"
#include "engines/patterns/pattern_table.h"

namespace puzzle {

// Writes the table into layout.bytes() zeroed bytes. It borrows about as much memory again as the
// largest pattern takes, and throws std::bad_alloc if the host refuses it.
void FillPatternTable(const TableLayout& layout, BuildHost& host, uint64_t* words);

}  // namespace puzzle
