// Finds the strings of moves that a search never needs to make (Taylor and Korf, 1993).
#pragma once

#include <compare>
#include <cstdint>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

// A string holds the blank's moves from a start cell. Strings sort by length, start, then moves.
struct MoveString {
  static constexpr int kMaxLength = 32;

  uint8_t length = 0;
  uint8_t start = 0;
  uint64_t moves = 0;  // Each move takes two bits, and the last move is lowest.

  Move operator[](int i) const { return static_cast<Move>(moves >> 2 * (length - 1 - i) & 3); }

  friend auto operator<=>(const MoveString&, const MoveString&) = default;
};

// A string is a duplicate if one that sorts before it, from the same cell, has the same effect on
// every board. The first in order of a board's shortest solutions therefore contains none.
//
// Returns, in order, the duplicates that contain no other, among about the first `strings_per_cell`
// strings from each cell. Throws std::bad_alloc if the host refuses about 100 bytes for each of
// those, on each thread.
BudgetVector<MoveString> FindDuplicates(Size size, size_t strings_per_cell, Host host);

// An Abseil table that is constructed with this many buckets holds `count` keys without growing.
// It must not grow, because it would not survive the host's refusal of the memory.
constexpr size_t BucketsFor(size_t count) { return count + count / 7 + 1; }

}  // namespace puzzle::patterns
