#include "proto/address.h"

#include <arpa/inet.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <system_error>

namespace puzzle {

std::filesystem::path DefaultSocket() {
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  struct stat status = {};
  // After su, the variable may still name the other user's folder.
  const bool usable = runtime != nullptr && runtime[0] == '/' && stat(runtime, &status) == 0 &&
                      S_ISDIR(status.st_mode) && status.st_uid == geteuid();
  const std::string folder =
      usable ? std::string(runtime) + "/puzzle" : "/tmp/puzzle-" + std::to_string(geteuid());
  if ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) ||
      lstat(folder.c_str(), &status) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make the socket's folder " + folder);
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077) != 0) {
    throw std::runtime_error(folder +
                             " must be a folder of your own with mode 0700; remove it, or set "
                             "XDG_RUNTIME_DIR to another place");
  }
  return folder + "/puzzled.sock";
}

std::optional<std::filesystem::path> SocketPath(std::string_view address) {
  for (const std::string_view scheme : {"unix://", "unix:"}) {
    if (address.starts_with(scheme)) return address.substr(scheme.size());
  }
  return std::nullopt;
}

sockaddr_un UnixAddress(const std::filesystem::path& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (path.native().copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path) {
    throw std::runtime_error("the path " + path.string() + " is too long for a socket");
  }
  return address;
}

std::optional<HostAndPort> ParseHostAndPort(std::string_view address) {
  const size_t colon = address.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = address.substr(0, colon);
  const bool ipv6 = host.starts_with('[') && host.ends_with(']');
  if (ipv6) host = host.substr(1, host.size() - 2);
  const bool one_host = !host.empty() && host.find_first_of(",/[] ") == host.npos &&
                        ipv6 == (host.find(':') != host.npos);
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto read = std::from_chars(address.data() + colon + 1, end, port);
  if (!one_host || read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return HostAndPort{std::string(host), port};
}

bool IsLoopback(std::string_view address) {
  const std::string host = ParseHostAndPort(address).value_or(HostAndPort()).host;
  in_addr ipv4 = {};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 && ntohl(ipv4.s_addr) >> 24 == 127);
}

}  // namespace puzzle
