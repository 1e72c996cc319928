#include "client/commands/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/input/board_reader.h"
#include "client/output/json.h"
#include "client/output/words.h"

namespace puzzle::cli {
namespace {

constexpr std::string_view kGoalRole = "the goal";

// Whether an argument that names no file was more likely meant as a name than as a board.
bool LooksLikeName(const std::string& argument) {
  return !NamesFile(argument) && argument.find_first_of(" ,\n") == std::string::npos &&
         argument.find_first_of("ghijklmnpqrstuvwyz") != std::string::npos;
}

}  // namespace

Goal::Goal(const Options& options) {
  const auto* name = std::ranges::find(kGoalNames, options.goal);
  if (name != kGoalNames.end()) {
    standard_ = static_cast<StandardGoal>(name - kGoalNames.begin());
  } else if (LooksLikeName(options.goal)) {
    throw UsageError(Quote(options.goal) +
                     " is no goal; give last, first, snail, a board or its file");
  } else {
    board_ = ReadOneBoard(options.goal, options.size, kGoalRole).board;
  }
}

v1::Goal Goal::ToMessage() const {
  constexpr std::array kGoals = {v1::STANDARD_GOAL_LAST, v1::STANDARD_GOAL_FIRST,
                                 v1::STANDARD_GOAL_SNAIL};
  v1::Goal message;
  if (standard_) {
    message.set_standard(kGoals[static_cast<int>(*standard_)]);
  } else {
    puzzle::ToMessage(*board_, *message.mutable_board());
  }
  return message;
}

const Board& Goal::Of(const Board& board) {
  if (board_ && board_->size() == board.size()) return *board_;
  if (!standard_) throw std::runtime_error("the server accepted a goal of another size");
  return board_.emplace(MakeGoal(board.size(), *standard_));
}

Entry ReadOneBoard(const std::string& argument, std::optional<Size> size, std::string_view role) {
  if (LooksLikeName(argument)) throw NoBoards(argument);
  const auto source = OpenArgument(argument);
  BoardReader reader(*source, size, role == kGoalRole);
  std::optional<Entry> entry = reader.Next();
  if (!entry) throw UsageError(fmt::format("{}: {}", role, NoBoards(argument).what()));
  if (!entry->board)
    throw UsageError(fmt::format("{}, line {}: {}", role, entry->line, entry->fault));
  if (const std::optional<Entry> another = reader.Next()) {
    throw UsageError(
        fmt::format("{}, line {}: more follows it; give one board", role, another->line));
  }
  return std::move(*entry);
}

std::string ReadMoveText(const std::string& argument) {
  constexpr size_t kMaxBytes = 32 << 20;  // Enough for kMaxMoves tile numbers with separators.
  if (argument.find_first_of("./") != std::string::npos && !NamesFile(argument)) {
    throw UsageError(Quote(argument) + " is neither a file nor moves");
  }
  return ReadAll(*OpenArgument(argument), kMaxBytes, "the moves");
}

UsageError NoBoards(const std::string& argument) {
  return UsageError(fmt::format(R"({}; write a board as "1 0 3/4 2 5/7 8 6")",
                                argument == "-" ? "there is no board on standard input"
                                : NamesFile(argument)
                                    ? "there is no board in " + Quote(argument)
                                    : Quote(argument) + " is neither a file nor a board"));
}

void ReportFault(Session& session, uint64_t line, std::string_view message) {
  const Options& options = session.options;
  if (options.form == Form::kJson) {
    session.console.Write(
        Json().Add("line", line).Add("outcome", "error").Add("error", Printable(message)).Line());
  } else if (options.form != Form::kText) {
    session.console.Write("error\n");
  }
  session.console.Note(LooksLikeName(options.input) ? NoBoards(options.input).what()
                                                    : fmt::format("line {}: {}", line, message));
}

Exit ForEachBoard(Session& session, const std::function<Exit(const Entry&)>& answer) {
  const auto source = OpenArgument(session.options.input);
  BoardReader reader(*source, session.options.size);
  std::optional<Exit> worst;
  while (const std::optional<Entry> entry = reader.Next()) {
    if (worst && session.options.form == Form::kText && entry->board) session.console.Write("\n");
    Exit status = Exit::kBadInput;
    try {
      if (!entry->board) throw UsageError(entry->fault);
      status = answer(*entry);
    } catch (const UsageError& error) {
      ReportFault(session, entry->line, error.what());
    }
    worst = std::max(worst.value_or(status), status);
    session.console.Flush();
  }
  if (!worst) throw NoBoards(session.options.input);
  return *worst;
}

}  // namespace puzzle::cli
