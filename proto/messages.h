// Converts between the types of the rules and their messages.
#pragma once

#include "engines/puzzle/part.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle {

inline void ToMessage(const Board& board, v1::Board& message) {
  message.set_width(board.size().width);
  message.set_height(board.size().height);
  message.mutable_tiles()->Assign(board.tiles().begin(), board.tiles().end());
}

inline void ToMessage(const Goal& goal, v1::Board& message) {
  message.set_width(goal.size().width);
  message.set_height(goal.size().height);
  message.mutable_tiles()->Assign(goal.cells().begin(), goal.cells().end());
}

// These two throw InvalidBoard.
inline Size SizeOf(const v1::Board& message) {
  return CheckedSize(message.width(), message.height());
}
inline Board FromMessage(const v1::Board& message, Numbering numbering = Numbering::kMayRepeat) {
  return {SizeOf(message), std::span(message.tiles().data(), message.tiles().size()), numbering};
}

inline void ToMessage(const Part& part, v1::Part& message) {
  *(part.is_suffix ? message.mutable_suffix() : message.mutable_prefix()) = Letters(part.moves());
}
// It stops at the first character that is no move.
inline Part FromMessage(const v1::Part& message) {
  return Part::Of(message.has_suffix(), ParseLetters(message.prefix() + message.suffix()));
}

// The messages' enums are in the same order, after a first value that stands for the default.
static_assert(v1::StandardGoal_MAX == kGoalNames.size() && v1::Metric_MAX == kMetricNames.size());

inline v1::StandardGoal ToMessage(StandardGoal goal) {
  return static_cast<v1::StandardGoal>(static_cast<int>(goal) + 1);
}
inline StandardGoal FromMessage(v1::StandardGoal goal) {
  return static_cast<StandardGoal>(std::max<int>(goal, 1) - 1);
}

inline v1::Metric ToMessage(Metric metric) {
  return metric == Metric::kSlides ? v1::METRIC_SLIDES : v1::METRIC_TILES;
}
inline Metric FromMessage(v1::Metric metric) {
  return metric == v1::METRIC_SLIDES ? Metric::kSlides : Metric::kTiles;
}

}  // namespace puzzle
