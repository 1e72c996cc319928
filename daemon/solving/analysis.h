// Finds where a sequence of moves wasted any. puzzle.proto's Analysis describes each field.
#pragma once

#include <vector>

#include "daemon/solving/search.h"

namespace puzzle::daemon {

struct Analysis {
  int lower_bound = 0;
  int upper_bound = PUZZLE_NO_BOUND;
  int min_excess = 0;
  int max_excess = 0;
  std::vector<int> mistakes;  // Numbered from 1, in order.
  int unjudged_moves = 0;
  Limit limit = Limit::kNone;
};

// The question's board must be solvable, and the moves legal on it. Call it in a job of the
// scheduler. Throws as Search does.
Analysis Analyze(Effort& effort, const Question& question, const Moves& moves);

}  // namespace puzzle::daemon
