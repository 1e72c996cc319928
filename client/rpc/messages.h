// Between the rules' values and the API's messages.
#pragma once

#include <string_view>

#include "engines/puzzle/board.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle {

void ToMessage(const Board& board, v1::Board& message);

// Throws InvalidBoard.
Board FromMessage(const v1::Board& message);

// The blank's moves in a reply about `board`. Throws std::runtime_error unless they are legal.
Moves MovesOf(const Board& board, std::string_view letters);

inline bool HasSolution(const v1::SolveResponse& response) {
  return response.outcome() == v1::OUTCOME_OPTIMAL || response.outcome() == v1::OUTCOME_SOLUTION;
}

}  // namespace puzzle
