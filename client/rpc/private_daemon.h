// The daemon that the CLI starts when none is listening.
#pragma once

#include <filesystem>

namespace puzzle::cli {

// Whether anything accepts connections on the Unix socket.
bool IsListening(const std::filesystem::path& socket);

// Returns once a daemon listens on `socket`. If none does, starts the puzzled beside this program,
// which exits when idle. Replaces a daemon that a CLI started if its program or plugins have
// changed since. Any number of processes may call this at once. Throws std::runtime_error.
void EnsureDaemon(const std::filesystem::path& socket);

// Returns once no daemon holds `socket`, or else false after a minute.
bool AwaitExit(const std::filesystem::path& socket);

}  // namespace puzzle::cli
