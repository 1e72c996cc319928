// Ctrl-C, for commands that have something to say before they end.
#pragma once

namespace puzzle::cli {

// From now on Ctrl-C only sets Interrupted(), and ends the process if it is stuck seconds later.
void CatchInterrupt();

// Thread-safe.
bool Interrupted();

// Ends the process as an uncaught `signal` does, so that a shell script stops too.
[[noreturn]] void DieBy(int signal);

}  // namespace puzzle::cli
