#include "daemon/rpc/listener.h"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <chrono>
#include <memory>
#include <set>

namespace puzzle::daemon {
namespace {

constexpr std::chrono::milliseconds kAcceptRetryPause(50);

void SetOption(const Descriptor& socket, int level, int name, int value) {
  setsockopt(*socket, level, name, &value, sizeof value);
}

// Drops a connection whose peer has acknowledged nothing for two minutes. The peer's kernel answers
// these probes even while its process is suspended, which is not so for HTTP/2 pings.
void DetectVanishedPeers(const Descriptor& socket) {
  SetOption(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  SetOption(socket, IPPROTO_TCP, TCP_KEEPIDLE, 60);
  SetOption(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  SetOption(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, 120'000);
}

// Removes a socket file unless a program has it bound. A datagram probe is refused only then, and
// never shows up as a connection to that program.
void RemoveIfStale(const std::filesystem::path& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  const sockaddr_un address = UnixAddress(path);
  const Descriptor probe(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const int result = connect(*probe, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  if (result != 0 && errno == ECONNREFUSED) unlink(path.c_str());
}

void AcceptUntilStopped(const std::stop_token& stop, int socket,
                        const std::function<void(Descriptor)>& serve) {
  bool warned = false;
  while (!stop.stop_requested()) {
    Descriptor connection(accept4(socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (*connection >= 0) {
      // A proxy's health check may have reset it already, and gRPC would log each of those.
      if (pollfd state = {*connection}; poll(&state, 1, 0) == 0) serve(std::move(connection));
    } else if (errno == EMFILE && !std::exchange(warned, true)) {
      spdlog::warn("event=out_of_descriptors fix=\"raise the limit on open files\"");
    } else if (!stop.stop_requested()) {
      std::this_thread::sleep_for(kAcceptRetryPause);  // Callers wait in the kernel's queue.
    }
  }
}

}  // namespace

Listener::Listener(const std::string& address) : address_(address) {
  if (const auto path = SocketPath(address); path && !path->empty()) {
    BindUnix(*path);
  } else if (const auto wanted = ParseHostAndPort(address)) {
    BindTcp(*wanted);
  } else {
    throw std::runtime_error("cannot listen on " + address + "; give unix:PATH or HOST:PORT");
  }
}

void Listener::Start(const std::function<void(Descriptor)>& serve) {
  for (const auto& socket : sockets_) threads_.emplace_back(AcceptUntilStopped, *socket, serve);
}

void Listener::Stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  for (const Descriptor& socket : sockets_) shutdown(*socket, SHUT_RDWR);  // This wakes accept4.
  threads_.clear();
  sockets_.clear();
  if (lock_) RemoveIfStale(*SocketPath(address_));
}

void Listener::BindUnix(const std::filesystem::path& path) {
  const sockaddr_un address = UnixAddress(path);
  if (!lock_.emplace(path.string() + ".lock").TryLock()) {
    throw std::runtime_error(fmt::format(
        "another daemon is listening on {}; stop it with `puzzle stop`, or choose another --listen",
        path.string()));
  }
  RemoveIfStale(path);
  const int bound = *sockets_.emplace_back(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  Require(bind(bound, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
          listen(bound, SOMAXCONN) == 0);
}

void Listener::BindTcp(const HostAndPort& wanted) {
  // A null host yields both wildcards, so [::] also works on a machine without IPv6.
  const bool everywhere = wanted.host == "::";
  const addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(everywhere ? nullptr : wanted.host.c_str(), "0", &hints, &found)) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", address_, gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::set<std::string> seen;  // A hosts file may list an address twice.
  in_port_t port = htons(wanted.port);
  for (; found != nullptr; found = found->ai_next) {
    if (!seen.emplace(reinterpret_cast<char*>(found->ai_addr), found->ai_addrlen).second) continue;
    Descriptor bound(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (*bound < 0 && errno == EAFNOSUPPORT) continue;
    // Accepted connections inherit these options.
    SetOption(bound, SOL_SOCKET, SO_REUSEADDR, 1);
    SetOption(bound, IPPROTO_TCP, TCP_NODELAY, 1);
    if (found->ai_family == AF_INET6) SetOption(bound, IPPROTO_IPV6, IPV6_V6ONLY, everywhere);
    if (!IsLoopback(address_)) DetectVanishedPeers(bound);
    // The port has the same offset in both families.
    in_port_t& port_field = reinterpret_cast<sockaddr_in*>(found->ai_addr)->sin_port;
    port_field = port;
    const int result = bind(*bound, found->ai_addr, found->ai_addrlen);
    if (result != 0 && errno == EADDRNOTAVAIL) continue;  // Another of the name's may be ours.
    Require(result == 0 && listen(*bound, SOMAXCONN) == 0 &&
            getsockname(*bound, found->ai_addr, &found->ai_addrlen) == 0);
    port = port_field;
    sockets_.push_back(std::move(bound));
  }
  errno = EADDRNOTAVAIL;
  Require(!sockets_.empty());
  address_ = fmt::format("{}:{}", address_.substr(0, address_.rfind(':')), ntohs(port));
}

void Listener::Require(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = errno == EADDRINUSE ? "it is taken, perhaps by another daemon"
                                                : std::generic_category().message(errno);
  throw std::runtime_error(fmt::format("cannot listen on {}: {}", address_, cause));
}

}  // namespace puzzle::daemon
