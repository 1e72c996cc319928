// Finds the strings of moves that a search never needs to make (Taylor and Korf, 1993).
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "engines/patterns/build_host.h"
#include "engines/patterns/cell_set.h"

namespace puzzle {

// Moves of the blank from a given cell. They sort by length, then by cell, then by moves.
struct MoveString {
  static constexpr int kMaxLength = 32;

  uint8_t length = 0;
  uint8_t start = 0;
  uint64_t moves = 0;  // Two bits each, the last move lowest.

  Move operator[](int i) const { return static_cast<Move>(moves >> 2 * (length - 1 - i) & 3); }

  friend auto operator<=>(const MoveString&, const MoveString&) = default;
};

// A string is a duplicate if one that sorts before it, from the same cell, has the same effect on
// every board. The first in order of a board's shortest solutions therefore contains none.
//
// Returns, in order, the duplicates that contain no other, among about the first `strings_per_cell`
// strings from each cell. Throws std::bad_alloc if the host refuses about 48 bytes for each
// of those, on each thread.
std::vector<MoveString> FindDuplicates(Size size, size_t strings_per_cell, BuildHost& host);

}  // namespace puzzle
