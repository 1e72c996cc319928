// Cuts a board into strips that threads can work on at once.
//
// The cells where the blank will cross from strip to strip are fixed in advance. A strip's moves
// then depend on no other strip, so all are found together, and played one after the other.
//
//     +------+------+------+
//     |  0   |      |      |     The blank works in strip 0, ends at a, and steps to b.
//     |     a>b  1  |  2   |     It works in strip 1, ends at c, and steps to d.
//     |      |     c>d     |
//     +------+------+------+
#pragma once

#include <optional>

#include "engines/anytime/solving_order.h"
#include "engines/puzzle/random.h"

namespace puzzle::anytime {

// This is the least mean width of a board's strips.
inline constexpr int kMinStripWidth = 8;

struct Strip {
  Rectangle area;
  int entry;
  std::optional<int> exit;  // The last strip has none.
};

// Returns `count` strips in the order that the blank takes them, from the end of the board that is
// nearer to `blank`. From phase to phase the cuts move, so that tiles can pass them. `count` must
// be 1, or fit the longer side.
std::vector<Strip> StripsOfPhase(int phase, Size size, int blank, int count, Random& random);

}  // namespace puzzle::anytime
