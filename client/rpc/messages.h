// Reads the solutions in the daemon's replies.
#pragma once

#include <string_view>

#include "proto/messages.h"

namespace puzzle::cli {

// The blank's moves in a reply about `board`. Throws std::runtime_error unless they are legal.
Moves MovesOf(const Board& board, std::string_view letters);

inline bool HasSolution(const v1::SolveResponse& response) {
  return response.outcome() == v1::OUTCOME_OPTIMAL || response.outcome() == v1::OUTCOME_SOLUTION;
}

}  // namespace puzzle::cli
