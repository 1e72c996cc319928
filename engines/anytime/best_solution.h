// The best solution so far, and how a search replaces a part of it.
#pragma once

#include <cstddef>

#include "engines/api/host.h"
#include "engines/puzzle/canonical.h"

namespace puzzle {

// The moves from `begin` to `end` of a solution, as a puzzle of their own.
struct Stretch {
  size_t begin, end;
  bool backward;        // Whether the puzzle leads from the end to the beginning.
  Canonical canonical;  // The network is fitted to positions that are turned this way.
};

// Const access is thread-safe.
class BestSolution {
 public:
  // `moves` must solve `position`. Reports them.
  BestSolution(Host host, const Position& position, Moves moves);

  size_t size() const { return moves_.size(); }

  Stretch Cut(size_t begin, size_t end, bool backward) const;

  // The length that a solution of `stretch` must be under for the host to want the result.
  int Bound(const Stretch& stretch) const;

  // Puts `moves`, which solve its position, in the place of `stretch`, and reports the result, if
  // they are fewer. Then returns true, and all stretches cut before are void.
  bool Replace(const Stretch& stretch, Moves moves);

 private:
  Board After(size_t moves) const;
  void Report() const;

  Host host_;
  Board start_, goal_;
  Moves moves_;
};

}  // namespace puzzle
