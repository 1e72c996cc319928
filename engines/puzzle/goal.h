// The standard goals, and which boards can reach a goal.
#pragma once

#include <array>
#include <string_view>

#include "engines/puzzle/board.h"

namespace puzzle {

enum class StandardGoal {
  kLast,   // 1 2 3/4 5 6/7 8 0
  kFirst,  // 0 1 2/3 4 5/6 7 8
  kSnail,  // 1 2 3/8 0 4/7 6 5
};

inline constexpr std::array<std::string_view, 3> kGoalNames = {"last", "first", "snail"};

// Throws InvalidBoard if a side is out of range.
Board MakeGoal(Size size, StandardGoal goal = StandardGoal::kLast);

// Whether any moves lead from `board` to `goal`, which must have the same size. Linear time.
bool IsSolvable(const Board& board, const Board& goal);

}  // namespace puzzle
