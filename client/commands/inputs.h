// Reads the board, goal, moves and limits that the options give. Bad input throws UsageError.
#pragma once

#include "client/commands/commands.h"
#include "client/input/reader.h"
#include "proto/messages.h"

namespace puzzle::cli {

// The value of --goal.
GivenGoal ReadGoal(const Options& options);

void ToMessage(const GivenGoal& goal, v1::Goal& message);
// The goal for a board of `size`. One that was given cell by cell has its own size.
Goal GoalOf(const GivenGoal& goal, Size size);
inline Goal GoalOf(const Record& record) { return GoalOf(*record.goal, record.board->size()); }
// As --goal takes it.
std::string Name(const GivenGoal& goal);

// Throws std::runtime_error if a daemon says that it has counted in another metric than `asked`.
void CheckMetric(Metric asked, v1::Metric counted);

// Sets the metric, the engine and the limits in a request of any kind.
template <typename Request>
void SetSearch(const Options& options, Request& request) {
  if (options.metric) request.set_metric(puzzle::ToMessage(*options.metric));
  if (options.engine != "auto") request.set_engine(Printable(options.engine));
  if (options.seconds) request.mutable_limits()->set_seconds(*options.seconds);
  if (options.nodes > 0) request.mutable_limits()->set_nodes(options.nodes);
  if (options.memory_bytes > 0) request.mutable_limits()->set_memory_bytes(options.memory_bytes);
}

// The same, and the board, the goal and the metric of a record that has them.
template <typename Request>
void SetSearch(const Options& options, const Record& record, Request& request) {
  SetSearch(options, request);
  puzzle::ToMessage(*record.board, *request.mutable_board());
  if (record.metric == Metric::kSlides || options.metric)
    request.set_metric(puzzle::ToMessage(*record.metric));
  if (record.goal != GivenGoal(StandardGoal::kLast))
    ToMessage(*record.goal, *request.mutable_goal());
}

// The one record of `source`, which is a goal or may be a board. Messages call it `role`.
Record ReadOneRecord(Source& source, const InputOptions& options, Notes& notes,
                     std::string_view role);

// The moves that `argument` holds or names.
std::string ReadMoveText(const std::string& argument);

// What `text` does to the record's board. The record's notation stands before `notation`.
Play PlayMoves(const Record& record, std::string_view text, std::optional<Notation> notation);

// The blank's letters for a solution that is known: the text of --known if that was given, or else
// the record's moves if they solve it. Empty for none.
std::string KnownMoves(Record& record, const std::optional<std::string>& known,
                       const Options& options);

// Whether an argument that names no file was more likely meant as a name than as a board.
bool LooksLikeName(const std::string& argument);

}  // namespace puzzle::cli
