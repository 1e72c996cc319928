// Chooses the colourings whose tables serve a problem.
#pragma once

#include "engines/colouring/colouring.h"
#include "engines/puzzle/board.h"

namespace puzzle::colouring {

// The most tables that a search reads.
inline constexpr int kMaxViews = 8;

// Returns maps for Colouring::Merged, in the order in which their tables are worth building. The
// first few are quick to build. If the problem's own table fits, that comes last. The same problem
// always gives the same maps.
std::vector<ColourMap> ChooseColourings(const Colouring& problem, Checkpoint checkpoint);

// Whether any colouring of the problem has a table that tells anything and is small enough.
bool HasTables(const Colouring& problem);

// Whether the problem's own table is small enough to build.
bool HasExactTable(const Colouring& problem);

}  // namespace puzzle::colouring
