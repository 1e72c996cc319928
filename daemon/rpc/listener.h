// Listens on one address. gRPC's and Prometheus's own listeners bind more than they are asked to,
// and gRPC's replaces live Unix sockets.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "daemon/host/file_lock.h"
#include "proto/address.h"
#include "proto/descriptor.h"

namespace puzzle::daemon {

class Listener {
 public:
  // Binds unix:PATH or HOST:PORT. A name stands for all of its addresses, and [::] for every IPv4
  // and IPv6 address. Throws std::runtime_error if the address is malformed or taken.
  explicit Listener(const std::string& address);

  // Stops, and releases PATH.lock, which tells the CLI that the daemon has gone.
  ~Listener() { Stop(); }

  // The address as it was given, but with the port that the system chose in place of 0.
  const std::string& address() const { return address_; }

  // One of the listening sockets. It is valid until Stop.
  int descriptor() const { return *sockets_.front(); }

  // Passes each connection, which is non-blocking, to `serve`. Every bound socket has a thread that
  // calls it, so it must be thread-safe and must not throw. Call this once.
  void Start(const std::function<void(Descriptor)>& serve);

  // Refuses further connections, waits for `serve` to return, and removes the Unix socket.
  void Stop();

 private:
  void BindUnix(const std::filesystem::path& path);
  void BindTcp(const HostAndPort& wanted);
  void Require(bool succeeded) const;

  std::string address_;
  std::optional<FileLock> lock_;
  std::vector<Descriptor> sockets_;
  std::vector<std::jthread> threads_;
};

}  // namespace puzzle::daemon
