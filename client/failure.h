// How the CLI ends, by an error or by Ctrl-C, and how its messages show other people's text.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace puzzle::cli {

// Exit statuses. Of several, the greatest stands.
enum class Exit {
  kDone = 0,
  kFellShort = 1,  // A limit left a board without what was asked for, or moves did not solve one.
  kBadInput = 2,
  kFailed = 3,
  kInterrupted = 130,
};

// Ends a command with Exit::kBadInput. Any other exception ends it with Exit::kFailed.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// From now on Ctrl-C only sets Interrupted(), and ends the process if it is stuck seconds later.
void CatchInterrupt();

// Thread-safe.
bool Interrupted();

// Ends the process as an uncaught `signal` does, so that a shell script stops too.
[[noreturn]] void DieBy(int signal);

// The start of a user's text, in quotes and Printable.
std::string Quote(std::string_view text);

// The text with every byte but printable ASCII escaped, so that no terminal acts on it.
std::string Printable(std::string_view text);

}  // namespace puzzle::cli
