// Reads the board, goal, moves and limits that the options give. Bad input throws UsageError.
#pragma once

#include "client/commands/commands.h"
#include "client/input/reader.h"
#include "proto/messages.h"

namespace puzzle::cli {

// The value of --goal.
Goal ReadGoal(const Options& options);

void ToMessage(const Goal& goal, v1::Goal& message);
// The goal of a board that the daemon has accepted.
Board BoardOf(const Goal& goal, Size size);
// As --goal takes it.
std::string Name(const Goal& goal);

// Sets the engine and the limits in a request of any kind.
template <typename Request>
void SetSearch(const Options& options, Request& request) {
  if (options.engine != "auto") request.set_engine(Printable(options.engine));
  if (options.seconds) request.mutable_limits()->set_seconds(*options.seconds);
  if (options.nodes > 0) request.mutable_limits()->set_nodes(options.nodes);
  if (options.memory_bytes > 0) request.mutable_limits()->set_memory_bytes(options.memory_bytes);
}

// The same, and the board and the goal of a record that has both.
template <typename Request>
void SetSearch(const Options& options, const Record& record, Request& request) {
  SetSearch(options, request);
  puzzle::ToMessage(*record.board, *request.mutable_board());
  if (record.goal != Goal(StandardGoal::kLast)) ToMessage(*record.goal, *request.mutable_goal());
}

// The one good record of `source`. Messages call it `role`.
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
