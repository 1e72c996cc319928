// puzzle: runs one command against a daemon.
#include <absl/synchronization/mutex.h>
#include <fcntl.h>

#include <csignal>
#include <cstdlib>
#include <list>

#include "client/commands/commands.h"

namespace puzzle::cli {
namespace {

// Skips the destructors, because gRPC's shutdown takes longer than most commands.
[[noreturn]] void Leave(Exit status) {
  if (status == Exit::kInterrupted) DieBy(Interruption());
  std::_Exit(static_cast<int>(status));
}

Exit Explain(const std::exception& error, Console& console) {
  console.Note(error.what());
  return dynamic_cast<const UsageError*>(&error) ? Exit::kBadInput : Exit::kFailed;
}

// Runs the command, and explains any failure.
Exit Attempt(const Options& options, const std::vector<std::string>& addresses,
             Console& console) try {
  const bool may_start = options.command != ShowStatus && options.command != Stop;
  static std::list<Connection> connections;  // They are never closed, as that takes long.
  Session session{options, connections.emplace_back(options.server, addresses, may_start), console};
  const Exit status = options.command(session);
  console.ShowProgress("");
  console.Flush();
  return status;
} catch (const std::exception& error) {
  return Explain(error, console);
}

Exit Run(const Options& options, Console& console) {
  const std::vector<std::string>& addresses = options.server.addresses;
  if (!options.is_for_each_server || addresses.size() < 2)
    return Attempt(options, addresses, console);
  Exit worst = Exit::kDone;
  for (const std::string& address : addresses) {
    if (options.form == Form::kText) console.Print("{}:\n", Printable(address));
    worst = std::max(worst, Attempt(options, {address}, console));
  }
  return worst;
}

// A file that is opened later must not take the place of a standard stream that is closed. This
// fills the place with one on which reading or writing fails.
void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// It must run before the libraries' own set-up, which opens files.
[[gnu::used, gnu::section(".preinit_array")]] void (*const kBeforeLibraries)() = FillClosedStreams;

[[noreturn]] void Main(int argc, char** argv) {
  Console console;
  try {
    const auto parsed = ParseOptions(argc, argv);
    const Exit* status = std::get_if<Exit>(&parsed);
    Leave(status != nullptr ? *status : Run(std::get<Options>(parsed), console));
  } catch (const std::exception& error) {
    Leave(Explain(error, console));
  }
}

}  // namespace
}  // namespace puzzle::cli

int main(int argc, char** argv) {
  // Debian builds Abseil with this check on, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  puzzle::cli::Main(argc, argv);
}
