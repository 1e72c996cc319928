// The parts into which one proof can be split. Each stands for some of a board's solutions.
#pragma once

#include "engines/puzzle/goal.h"

namespace puzzle {

inline constexpr uint32_t kDefaultParts = 100, kMaxParts = 10'000;

// Stands for the solutions that begin with some pushes, or for those that end with some.
struct Part {
  // If so, its solutions are sought from the goal to the board.
  bool is_suffix = false;
  // These lead away from the board or, for a suffix, away from the goal.
  Moves path;

  // These two convert from and to the moves as they stand in a solution.
  static Part Of(bool is_suffix, Moves moves) {
    return {is_suffix, is_suffix ? Reversed(std::move(moves)) : std::move(moves)};
  }
  Moves moves() const { return is_suffix ? Reversed(path) : path; }

  friend auto operator<=>(const Part&, const Part&) = default;
};

// A suffix needs a goal that is a board with the usual numbers.
inline bool AllowsSuffix(const Goal& goal) { return goal.is_board() && !goal.allows_repeats(); }

// What is left to solve after a part's path.
struct Remainder {
  Board board;
  Goal goal;
};

// Returns nothing if the path is illegal, or the goal allows no suffix.
std::optional<Remainder> RemainderOf(const Part& part, const Board& board, const Goal& goal);

// Returns the parts that are one push longer, and that hold all the shortest solutions of `part`
// between them. Returns none if its path already solves the board.
std::vector<Part> Subdivide(const Part& part, const Remainder& remainder, Metric metric);

// Whether every shortest solution of the board is in one of `parts`, as it is if they came from
// the whole by Subdivide and none is missing.
bool AreComplete(std::vector<Part> parts, const Board& board, const Goal& goal, Metric metric);

}  // namespace puzzle
