// Rates each legal move.
#pragma once

#include <vector>

#include "daemon/solving/search.h"

namespace puzzle::daemon {

struct RatedMove {
  Push push;
  Tile tile;        // The far one.
  int lower_bound;  // On the moves that remain after it.
  int upper_bound;  // PUZZLE_NO_BOUND if no solution is known.
  bool best = false;
};

struct Hint {
  Answer answer;
  std::vector<RatedMove> moves;  // Empty for a solved or unsolvable board.
  Limit limit = Limit::kNone;    // What left a distance inexact.
};

// Call it in a job of the scheduler. Throws as Search does.
Hint GiveHint(RequestContext& context, Question question);

}  // namespace puzzle::daemon
