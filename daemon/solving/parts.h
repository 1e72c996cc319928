// Splits one proof into parts that can be searched anywhere, and searches one of them.
#pragma once

#include "daemon/solving/search.h"
#include "engines/puzzle/part.h"

namespace puzzle::daemon {

struct Split {
  Answer answer;
  std::vector<Part> parts;  // There are none if the board is solvable, but no solution was found.
};

// Finds a short solution within the context's limits, and about `count` parts for the proof. The
// largest come first. Call it in a job of the scheduler. Throws as Search and RequireProver do.
Split SplitProof(RequestContext& context, const Question& question, size_t count);

struct PartAnswer {
  Answer answer;  // This holds for the whole board.
  // If the first of the board's shortest solutions is in the part, it is at least this long.
  // puzzle_problem.path defines their order.
  int lower_bound = 0;
};

// Seeks the shortest solution in `part` that is shorter than the known one. It is called like
// SplitProof, and also throws Failure if the part does not fit the board or no solution is known.
PartAnswer SolvePart(RequestContext& context, const Question& question, const Part& part);

}  // namespace puzzle::daemon
