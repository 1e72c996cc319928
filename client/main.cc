// puzzle: runs one command against a daemon.
#include <absl/synchronization/mutex.h>

#include <csignal>
#include <cstdlib>

#include "client/commands/commands.h"

namespace puzzle::cli {
namespace {

// Skips the destructors, because gRPC's shutdown takes longer than most commands.
[[noreturn]] void Leave(Exit status) {
  if (status == Exit::kInterrupted) DieBy(SIGINT);
  std::_Exit(static_cast<int>(status));
}

[[noreturn]] void Run(int argc, char** argv) {
  Console console;
  std::optional<Connection> connection;
  try {
    const auto parsed = ParseOptions(argc, argv);
    if (const Exit* status = std::get_if<Exit>(&parsed)) Leave(*status);
    const auto& options = std::get<Options>(parsed);
    const bool may_start = options.command != ShowStatus && options.command != Stop;
    Session session{options, connection.emplace(options.server, may_start), console};
    const Exit status = options.command(session);
    console.ShowProgress("");
    console.Flush();
    Leave(status);
  } catch (const std::exception& error) {
    console.Note(error.what());
    Leave(dynamic_cast<const UsageError*>(&error) ? Exit::kBadInput : Exit::kFailed);
  }
}

}  // namespace
}  // namespace puzzle::cli

int main(int argc, char** argv) {
  // Debian builds Abseil with this check on, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  puzzle::cli::Run(argc, argv);
}
