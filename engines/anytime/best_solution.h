// The best solution so far, and how a beam's moves replace a part of it.
#pragma once

#include "engines/api/memory.h"
#include "engines/puzzle/canonical.h"

namespace puzzle::anytime {

// Poses the moves in [begin, end) of a solution as a puzzle of their own.
struct Segment {
  size_t begin, end;
  bool backward;        // If so, the puzzle leads from the end to the beginning.
  Canonical canonical;  // The network is trained on canonical positions.
};

// Const access is thread-safe.
class BestSolution {
 public:
  // `moves` must be empty or solve `position`, whose goal must be a board.
  BestSolution(Host host, const Position& position, Metric metric, Moves moves);

  Metric metric() const { return metric_; }
  size_t size() const { return moves_.size(); }

  // Fills an empty solution with `moves`, and reports it.
  void SetFirst(std::span<const Move> moves);

  Segment Cut(size_t begin, size_t end, bool backward) const;

  // Returns the moves that a solution of `segment` must be under for the host to want the result.
  // In slides there is no such limit.
  int Bound(const Segment& segment) const;

  // `moves` must solve the segment's position. If they shorten the solution, this puts them in
  // its place, reports the result and returns true. All earlier segments are then invalid.
  bool Replace(const Segment& segment, std::span<const Move> moves);

 private:
  bool IsShorter(const Segment& segment, std::span<const Move> moves) const;
  Board BoardAfter(size_t count) const;

  Host host_;
  Metric metric_;
  Board start_, goal_;
  Reservation memory_;
  Moves moves_;
};

}  // namespace puzzle::anytime
