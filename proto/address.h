// Where the daemon listens and clients call.
#pragma once

#include <sys/un.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace puzzle {

// $XDG_RUNTIME_DIR/puzzle/puzzled.sock if that variable names a folder of this user's, and else
// /tmp/puzzle-UID/puzzled.sock. Makes the socket's folder if need be. Throws std::runtime_error
// unless it belongs to this user alone.
std::filesystem::path DefaultSocket();

// The path, taken literally, of an address unix:PATH or unix://PATH; nothing for any other.
std::optional<std::filesystem::path> SocketPath(std::string_view address);

// Throws std::runtime_error if the path is too long for a socket.
sockaddr_un UnixAddress(const std::filesystem::path& path);

struct HostAndPort {
  std::string host;  // An IPv6 address has no brackets here.
  uint16_t port = 0;
};

// Reads NAME:PORT, IPV4:PORT or [IPV6]:PORT. Returns nothing for any other text.
std::optional<HostAndPort> ParseHostAndPort(std::string_view address);

// Whether HOST:PORT names this machine's loopback: localhost, 127.0.0.0/8 or [::1].
bool IsLoopback(std::string_view address);

}  // namespace puzzle
