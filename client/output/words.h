// Quantities and tables as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engines/puzzle/notation.h"

namespace puzzle::cli {

std::string Grouped(uint64_t number);                      // "181,440"
std::string Count(uint64_t count, std::string_view noun);  // "1 move", "1,024 moves"
std::string Rounded(double number);                        // "1.23 M"
std::string Duration(double seconds);                      // "12.3 ms"
std::string Bytes(uint64_t bytes);                         // "1.50 MiB"
std::string Bar(double share);                             // "[#####---------------]  25%"
std::string_view Name(Notation notation);                  // As --notation takes it.
std::string_view TileDirection(Move move);                 // "up", for the blank's move down.

using Rows = std::vector<std::vector<std::string>>;

// Lines with their columns lined up. `sides` has a '<' or '>' for each column.
std::string Tabulate(const Rows& rows, std::string_view sides);

}  // namespace puzzle::cli
