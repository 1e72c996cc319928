// How to reach one server.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>

#include "client/options.h"
#include "proto/descriptor.h"

namespace puzzle::cli {

// A server that has not finished its handshake in this time counts as frozen.
inline constexpr std::chrono::milliseconds kConnectTimeout{5000};

// The daemon's own errors carry details; those that gRPC makes up do not.
inline bool IsFromDaemon(const grpc::Status& status) { return !status.error_details().empty(); }

// Thread-safe.
class Server {
 public:
  // An empty `address` is the default socket. There, with `may_start`, it starts a private daemon
  // whenever none is listening. Reads the TLS files, and throws UsageError for bad options.
  Server(const ServerOptions& options, const std::string& address, bool may_start);

  // Set `again` after a failure, for a new connection. Throws std::runtime_error.
  std::shared_ptr<grpc::Channel> Channel(bool again);

  // The message for a failed call. `was_reached` tells whether it had a connection.
  std::string Describe(const grpc::Status& status, bool was_reached) const;

  const bool is_default;
  const bool is_private;  // Whether this starts it.
  const std::string address;
  const std::optional<std::filesystem::path> socket;

 private:
  bool uses_tls_ = false;
  const char* proxy_variable_ = nullptr;  // The one that names a proxy for this server.
  grpc::ChannelArguments arguments_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
  std::optional<Descriptor> alias_;
};

}  // namespace puzzle::cli
