// Validates requests. Every function throws Failure, naming the field, the cause and the fix.
#pragma once

#include <string>
#include <utility>

#include "daemon/host/failure.h"
#include "daemon/solving/generator.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/notation.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::daemon {

// The operator's rules on time.
struct TimePolicy {
  double default_seconds = 10;
  double max_seconds = kForever;
};

Board ReadBoard(const v1::Board& board, Reason reason = kInvalidBoard, const char* field = "board");
Board ReadGoal(const v1::Goal& goal, Size size);
Size ReadSize(uint32_t width, uint32_t height);
Limits ReadLimits(const v1::Limits& limits, const TimePolicy& policy);
Target ReadTarget(const v1::Target& target);
Moves ReadKnownMoves(const std::string& letters);
Play ReadPlay(const Board& board, const v1::VerifyRequest& request);
Order ReadOrder(const v1::GenerateRequest& request, const Registry& registry);

// The board, goal and engine of any request that has them.
template <typename Request>
Question ReadQuestion(const Request& request, const Registry& registry) {
  Board board = ReadBoard(request.board());
  Board goal = ReadGoal(request.goal(), board.size());
  return {std::move(board), std::move(goal), registry.Find(request.engine())};
}

}  // namespace puzzle::daemon
