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

// From now on SIGINT and SIGTERM only set Interrupted(), and end the process if it is stuck seconds
// later.
void CatchInterrupt();

// The signal that was caught, or 0. Thread-safe.
int Interruption();
inline bool Interrupted() { return Interruption() != 0; }

// Ends the process as an uncaught `signal` does, so that a shell script stops too.
[[noreturn]] void DieBy(int signal);

// The start of a user's text, in quotes and Printable.
std::string Quote(std::string_view text);

// The text with control characters and bytes that are not UTF-8 escaped, so that no terminal acts
// on it. Of the ASCII ones, those in `kept` stay.
std::string Printable(std::string_view text, std::string_view kept = "");

// Whether a spreadsheet would compute the text, were it not for any apostrophes at its start.
bool LooksLikeFormula(std::string_view text);

}  // namespace puzzle::cli
