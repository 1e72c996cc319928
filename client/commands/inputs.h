// Reads the boards, goal, moves and limits that the options give. Bad input throws UsageError.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "client/commands/commands.h"
#include "client/input/rows.h"
#include "engines/puzzle/goal.h"
#include "proto/messages.h"

namespace puzzle::cli {

inline constexpr std::array<std::string_view, 3> kGoalNames = {"last", "first", "snail"};

// The value of --goal. Not thread-safe.
class Goal {
 public:
  explicit Goal(const Options& options);

  v1::Goal ToMessage() const;

  // The goal of a board that the daemon has accepted. Valid until the next call.
  const Board& Of(const Board& board);

 private:
  std::optional<StandardGoal> standard_;
  std::optional<Board> board_;
};

// A request of any kind that has a goal, an engine and limits.
template <typename Request>
Request MakeRequest(const Options& options, const Goal& goal) {
  Request request;
  *request.mutable_goal() = goal.ToMessage();
  request.set_engine(Printable(options.engine));
  v1::Limits& limits = *request.mutable_limits();
  if (options.seconds) limits.set_seconds(*options.seconds);
  limits.set_nodes(options.nodes);
  limits.set_memory_bytes(options.memory_bytes);
  return request;
}

// The one board that `argument` holds or names. Messages call it `role`.
Entry ReadOneBoard(const std::string& argument, std::optional<Size> size, std::string_view role);

// The moves that `argument` holds or names.
std::string ReadMoveText(const std::string& argument);

// The error for an input that holds no boards.
UsageError NoBoards(const std::string& argument);

// Explains a bad board on standard error, and prints an error in its place in the output.
void ReportFault(Session& session, uint64_t line, std::string_view message);

// Calls `answer` for each board of the input. Reports bad boards, and those for which it throws
// UsageError. Returns the greatest status.
Exit ForEachBoard(Session& session, const std::function<Exit(const Entry&)>& answer);

}  // namespace puzzle::cli
