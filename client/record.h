// What the readers make, the commands answer, and each row of output is about.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engines/puzzle/notation.h"
#include "engines/puzzle/part.h"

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
  // Other readings of its cells. Only the goal tells whether a board may repeat numbers or leave
  // any out, and only a record's role whether a * is the blank or an open cell.
  std::optional<Board> repeating_board;
  std::optional<Goal> pattern;
  std::optional<GivenGoal> goal;
  bool has_own_goal = false;  // A command sets this, and then fills in the default goal.
  std::optional<std::string> moves;
  std::optional<Notation> notation;
  std::optional<Metric> metric;         // A command fills in the default.
  bool is_renumbered = false;           // Whether the input counted the tiles from 0.
  std::vector<std::string> notes;       // What was assumed or skipped in reading it.
  std::optional<Part> part;             // It has this if it came from `puzzle split`,
  std::optional<int> part_lower_bound;  // and this too if it is the answer to such a record.
};

using TakeRecord = std::function<void(Record)>;

// What a record that was read as a goal stands for, if anything.
inline std::optional<GivenGoal> AsGoal(const Record& record) {
  if (record.pattern) return *record.pattern;
  if (record.board) return Goal(*record.board);
  return record.fault.empty() ? record.goal : std::nullopt;
}

// Gives the record its goal, and mends it if all that was wrong were numbers that the goal allows.
inline void SetGoal(Record& record, GivenGoal given) {
  const Goal* goal = std::get_if<Goal>(&record.goal.emplace(std::move(given)));
  if (record.board || !record.repeating_board) return;
  if (goal != nullptr && goal->allows_repeats()) {
    record.board = record.repeating_board;
    record.fault.clear();
  } else if (HasRepeats(record.repeating_board->tiles())) {
    record.fault += ". Tiles may repeat only if the goal is written out with them";
  }
}

// Gives the record `goal` and the default metric, unless it has its own.
inline void FillInDefaults(Record& record, const GivenGoal& goal) {
  record.has_own_goal = record.goal.has_value();
  if (!record.goal) SetGoal(record, goal);
  if (!record.metric) record.metric = Metric::kTiles;
}

inline Record Fault(uint64_t line, std::string why) { return {line, std::nullopt, std::move(why)}; }

}  // namespace puzzle::cli
