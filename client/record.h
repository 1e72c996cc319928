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

// A goal as it was given: by a name, which serves every size, or cell by cell.
using GivenGoal = std::variant<StandardGoal, Goal>;

// A board with what belongs to it, or else a fault in its place.
struct Record {
  uint64_t line = 0;  // Where it starts, or where its board goes wrong.
  std::optional<Board> board;
  std::string fault;  // The cause and the fix.
  std::string id;     // Empty for none.
  bool id_is_number = false;
  // Its cells, if they repeat a number or have a *. Only the goal tells whether a board may do
  // that.
  std::optional<Goal> pattern;
  std::optional<GivenGoal> goal;
  bool has_own_goal = false;  // A command sets this, and then fills in the default goal.
  std::optional<std::string> moves;
  std::optional<Notation> notation;
  std::optional<Metric> metric;    // A command fills in the default.
  bool is_renumbered = false;      // Whether the input counted the tiles from 0.
  std::vector<std::string> notes;  // What was assumed or skipped in reading it.
};

using TakeRecord = std::function<void(Record)>;

// What a record that was read as a goal stands for, if anything.
inline std::optional<Goal> AsGoal(const Record& record) {
  if (record.pattern || !record.board) return record.pattern;
  return *record.board;
}

// Gives the record its goal, and mends it if all that was wrong were tiles that the goal lets
// repeat.
inline void SetGoal(Record& record, GivenGoal given) {
  const Goal* goal = std::get_if<Goal>(&record.goal.emplace(std::move(given)));
  if (record.board || !record.pattern || goal == nullptr || !goal->allows_repeats()) return;
  if (std::ranges::count(record.pattern->cells(), Goal::kOpen) > 0) return;
  record.board = record.pattern->Example();
  record.fault.clear();
}

inline Record Fault(uint64_t line, std::string why) { return {line, std::nullopt, std::move(why)}; }

}  // namespace puzzle::cli
