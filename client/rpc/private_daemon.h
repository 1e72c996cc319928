// The daemon that the CLI starts when none is listening.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace puzzle::cli {

// The process that accepts connections on the Unix socket, if any does.
std::optional<pid_t> FindListener(const std::filesystem::path& socket);

// Returns once a daemon listens on `socket`. If none does, starts the puzzled beside this program,
// which exits when idle. Replaces a daemon that a CLI started if it has lost its socket, and: at
// first, if its program or plugins have changed; `after_failure`, if it is frozen. Any number of
// processes may call this at once. Throws std::runtime_error.
void EnsureDaemon(const std::filesystem::path& socket, bool after_failure);

// Returns once no daemon holds `socket`, or else false after a minute.
bool AwaitExit(const std::filesystem::path& socket);

}  // namespace puzzle::cli
