// Validates requests. Every function throws Failure, naming the field, the cause and the fix.
#pragma once

#include "daemon/host/failure.h"
#include "daemon/solving/generator.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/notation.h"
#include "proto/messages.h"

namespace puzzle::daemon {

Size ReadBoardSize(const v1::Board& board);
Board ReadBoard(const v1::Board& board, const Goal& goal);
Goal ReadGoal(const v1::Goal& goal, Size size);
Metric ReadMetric(v1::Metric metric);
Size ReadSize(uint32_t width, uint32_t height);
Allowance ReadAllowance(const v1::Limits& limits, double default_seconds);
Target ReadTarget(const v1::Target& target);
Moves ReadKnownMoves(std::string_view letters, Checkpoint checkpoint);
Part ReadPart(const v1::SolveRequest& request);
size_t ReadPartCount(uint32_t count);
Play ReadPlay(const Question& question, const v1::VerifyRequest& request, Checkpoint checkpoint);
BoardSpec ReadBoardSpec(const v1::GenerateRequest& request, const Registry& registry);

// The goal, metric and engine of any request that has them.
template <typename Message>
Conditions ReadConditions(const Message& request, Size size, const Registry& registry) {
  return {ReadGoal(request.goal(), size), registry.Find(request.engine()),
          ReadMetric(request.metric())};
}

// The same, and the board.
template <typename Message>
Question ReadQuestion(const Message& request, const Registry& registry) {
  Conditions conditions = ReadConditions(request, ReadBoardSize(request.board()), registry);
  return {ReadBoard(request.board(), conditions.goal), std::move(conditions)};
}

}  // namespace puzzle::daemon
