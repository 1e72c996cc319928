// What the readers make, the commands answer, and each row of output is about.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engines/puzzle/goal.h"
#include "engines/puzzle/notation.h"

namespace puzzle::cli {

using Goal = std::variant<StandardGoal, Board>;

// A board with what belongs to it, or else a fault in its place.
struct Record {
  uint64_t line = 0;  // Where it starts, or where its board goes wrong.
  std::optional<Board> board;
  std::string fault;  // The cause and the fix.
  std::string id;     // Empty for none.
  bool id_is_number = false;
  std::optional<Goal> goal;
  bool has_own_goal = false;  // A command sets this, and then fills in the default goal.
  std::optional<std::string> moves;
  std::optional<Notation> notation;
  bool is_renumbered = false;      // Whether the input counted the tiles from 0.
  std::vector<std::string> notes;  // What was assumed or skipped in reading it.
};

using TakeRecord = std::function<void(Record)>;

inline Record Fault(uint64_t line, std::string why) { return {line, std::nullopt, std::move(why)}; }

}  // namespace puzzle::cli
