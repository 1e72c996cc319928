// puzzle: runs one command against a daemon.
#include <absl/synchronization/mutex.h>

#include <csignal>
#include <cstdlib>

#include "client/commands/commands.h"
#include "client/interrupt.h"

namespace puzzle::cli {
namespace {

Exit Run(Session& session) {
  switch (session.options.command) {
    case Command::kSolve:
      return session.options.all ? ListSolutions(session) : Solve(session);
    case Command::kHint:
      return Hint(session);
    case Command::kVerify:
      return Verify(session);
    case Command::kGenerate:
      return Generate(session);
    case Command::kCompare:
      return Compare(session);
    case Command::kEngines:
      return ListEngines(session);
    case Command::kPrepare:
      return Prepare(session);
    case Command::kListTables:
      return ListTables(session);
    case Command::kDeleteTables:
      return DeleteTables(session);
    case Command::kStatus:
      return ShowStatus(session);
    case Command::kStop:
      return Stop(session);
  }
  return Exit::kFailed;
}

// Skips the destructors, because gRPC's shutdown takes longer than most commands.
[[noreturn]] void Leave(Exit status) {
  if (status == Exit::kInterrupted) DieBy(SIGINT);
  std::_Exit(static_cast<int>(status));
}

}  // namespace
}  // namespace puzzle::cli

int main(int argc, char** argv) {
  using puzzle::cli::Exit;
  // Debian builds Abseil with this check on, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  puzzle::cli::Console console;
  std::optional<puzzle::cli::Connection> connection;
  try {
    const auto parsed = puzzle::cli::ParseOptions(argc, argv);
    if (const Exit* status = std::get_if<Exit>(&parsed)) puzzle::cli::Leave(*status);
    const auto& options = std::get<puzzle::cli::Options>(parsed);
    const bool may_start = options.command != puzzle::cli::Command::kStatus &&
                           options.command != puzzle::cli::Command::kStop;
    puzzle::cli::Session session{options, connection.emplace(options.server, may_start), console};
    const Exit status = puzzle::cli::Run(session);
    console.ShowProgress("");
    console.Flush();
    puzzle::cli::Leave(status);
  } catch (const std::exception& error) {
    console.Note(error.what());
    puzzle::cli::Leave(dynamic_cast<const puzzle::cli::UsageError*>(&error) ? Exit::kBadInput
                                                                            : Exit::kFailed);
  }
}
