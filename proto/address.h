// Where the daemon listens and clients call.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace puzzle {

// $XDG_RUNTIME_DIR/puzzle/puzzled.sock, or /tmp/puzzle-UID/puzzled.sock without that variable.
// Makes the folder if need be. Throws std::runtime_error unless it belongs to this user alone.
std::filesystem::path DefaultSocket();

// The path of a gRPC address of the form unix:PATH or unix://PATH; nothing for any other.
std::optional<std::filesystem::path> SocketPath(std::string_view address);

// Whether HOST:PORT names this machine's loopback: localhost, 127.0.0.0/8 or [::1].
bool IsLoopback(std::string_view address);

}  // namespace puzzle
