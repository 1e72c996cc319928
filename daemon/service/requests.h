// Validates requests. Every function throws Failure, naming the field, the cause and the fix.
#pragma once

#include "daemon/host/failure.h"
#include "daemon/solving/generator.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/notation.h"
#include "proto/messages.h"

namespace puzzle::daemon {

Board ReadBoard(const v1::Board& board, Reason reason = kInvalidBoard, const char* field = "board");
Board ReadGoal(const v1::Goal& goal, Size size);
Size ReadSize(uint32_t width, uint32_t height);
Allowance ReadAllowance(const v1::Limits& limits, double default_seconds);
Target ReadTarget(const v1::Target& target);
Moves ReadKnownMoves(std::string_view letters, Checkpoint checkpoint);
Play ReadPlay(const Board& board, const v1::VerifyRequest& request, Checkpoint checkpoint);
BoardSpec ReadBoardSpec(const v1::GenerateRequest& request, const Registry& registry);

// The board, goal and engine of any request that has them.
template <typename Message>
Question ReadQuestion(const Message& request, const Registry& registry) {
  Board board = ReadBoard(request.board());
  Board goal = ReadGoal(request.goal(), board.size());
  return {std::move(board), std::move(goal), registry.Find(request.engine())};
}

}  // namespace puzzle::daemon
