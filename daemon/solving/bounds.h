// What is known about one board, whichever engines found it. A solution counts only once it has
// been replayed here, and is shortest only when its length equals the lower bound.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>

#include "engines/api/problem.h"
#include "engines/puzzle/canonical.h"

namespace puzzle::daemon {

// What is good enough to end a search. The default is a solution proven shortest.
struct Target {
  double factor = 1;    // Infinite for any solution.
  int max_length = -1;  // If not negative: any solution within it, or the proof that there is none.
  bool must_be_shortest = false;  // If so, a solution within max_length is not enough.
};

// A solution that has been replayed against the board.
struct Solution {
  Moves moves;
  int length;          // In the metric of the request.
  const char* engine;  // Who found it; empty if no engine did.
};

// Thread-safe. Keeps its references.
class Bounds {
 public:
  // The lower bound starts from the one that needs no table. In a part of a proof, `path` has led
  // to the board, and the lower bound means what puzzle_problem.path says.
  Bounds(const Board& board, const Goal& goal, Metric metric, const Target& target,
         Moves path = {});

  const Canonical& canonical() const { return canonical_; }
  // The result points into this object.
  puzzle_problem Problem(uint32_t flags = 0) const;
  bool is_part() const { return !path_.empty(); }
  // Whether `moves` are shorter than the best solution.
  bool IsImprovement(std::span<const Move> moves) const { return Length(metric_, moves) < length_; }

  int lower() const { return lower_; }
  int length() const { return length_; }  // Of the best solution; PUZZLE_NO_BOUND without one.
  int upper() const;                      // Only solutions shorter than this are wanted.
  bool Satisfied() const;
  std::shared_ptr<const Solution> best() const;  // Null without one.

  // Rounds `length` up to one that a solution can have.
  void RaiseLower(int length);

  // Keeps the moves, which are the board's own, if they are an improvement. False if they would be
  // one but do not solve the board.
  bool Offer(Moves moves, const char* engine, Checkpoint checkpoint = NoCheckpoint);

 private:
  const Board& board_;
  const Goal& goal_;
  const Metric metric_;
  const int step_;  // Between the lengths that solutions can have.
  const Target target_;
  const Canonical canonical_;
  Moves path_;  // These are the canonical position's moves.
  std::atomic<int> lower_;
  std::atomic<int> length_ = PUZZLE_NO_BOUND;
  mutable std::mutex mutex_;
  std::shared_ptr<const Solution> best_;
};

}  // namespace puzzle::daemon
