// Finds where a sequence of moves wasted any. puzzle.proto's Analysis describes each field.
#pragma once

#include <deque>

#include "daemon/solving/search.h"
#include "engines/puzzle/notation.h"

namespace puzzle::daemon {

// A move that does not lead nearer to the goal.
struct Mistake {
  int move;  // Numbered from 1.
  int cost;  // 1 if it keeps the distance, and 2 if it leads away.

  friend bool operator==(Mistake, Mistake) = default;
};

struct Analysis {
  static constexpr int kMaxMistakes = 100'000;  // So that a reply stays within gRPC's limit.

  int lower_bound = 0;
  int upper_bound = PUZZLE_NO_BOUND;
  int min_excess = 0;
  int max_excess = 0;
  std::deque<Mistake> mistakes;  // The first ones, in order.
  int unjudged_moves = 0;
  Limit limit = Limit::kNone;
};

// The question's board must be solvable, and `play` must start from it. Call it in a job of the
// scheduler. Throws as Search does.
Analysis Analyze(RequestContext& context, const Question& question, const Play& play);

}  // namespace puzzle::daemon
