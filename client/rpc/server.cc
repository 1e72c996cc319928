#include "client/rpc/server.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>

#include <fstream>

#include "client/rpc/private_daemon.h"
#include "proto/address.h"

namespace puzzle::cli {
namespace {

// Streams to one name spread over its addresses, and keep away from a server that is unhealthy.
constexpr const char* kSpreadingConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "puzzle.v1.PuzzleSolver"}
})";

std::string ReadPem(const std::string& file) {
  if (file.empty()) return "";
  constexpr size_t kMaxBytes = 4 << 20;
  std::string text(kMaxBytes, '\0');
  text.resize(std::ifstream(file).read(text.data(), kMaxBytes).gcount());
  if (text.find("-----BEGIN") != std::string::npos) return text;
  throw UsageError(Quote(file) + " is missing, or not a PEM file");
}

// gRPC allows a scheme before a host.
std::string_view WithoutScheme(std::string_view address) {
  for (const std::string_view scheme : {"dns:///", "ipv4:", "ipv6:"}) {
    if (address.starts_with(scheme)) return address.substr(scheme.size());
  }
  return address;
}

// A socket's path as a part of gRPC's target, which is a URI. gRPC splits it at commas even if they
// are escaped, so such a path is reached through the descriptor `alias`.
std::string EscapeSocket(std::filesystem::path path, std::optional<Descriptor>& alias) {
  if (path.native().find(',') != std::string::npos) {
    alias.emplace(open(path.c_str(), O_PATH | O_CLOEXEC));
    path = fmt::format("/proc/self/fd/{}", **alias);
  }
  return absl::StrReplaceAll(path.native(), {{"%", "%25"}, {"#", "%23"}, {"?", "%3F"}});
}

}  // namespace

Server::Server(const ServerOptions& options, const std::string& address, bool may_start)
    : is_default(address.empty()),
      is_private(is_default && may_start),
      address(is_default ? "unix:" + DefaultSocket().string() : address),
      socket(SocketPath(this->address)) {
  if (socket ? socket->empty() : !ParseHostAndPort(WithoutScheme(address))) {
    throw UsageError(Quote(address) + " is not a server's address; write unix:PATH or HOST:PORT");
  }
  const bool asks_tls = options.tls || !options.authority_file.empty() ||
                        !options.certificate_file.empty() || !options.name.empty();
  if (asks_tls && socket) {
    throw UsageError(
        "a Unix socket needs no TLS; drop the TLS options, or give --server HOST:PORT");
  }
  const bool is_local = socket || IsLoopback(WithoutScheme(address));
  uses_tls_ = asks_tls || (!is_local && !options.plaintext);
  credentials_ =
      uses_tls_ ? grpc::SslCredentials({ReadPem(options.authority_file), ReadPem(options.key_file),
                                        ReadPem(options.certificate_file)})
                : grpc::InsecureChannelCredentials();
  if (uses_tls_) {
    const auto first = ParseHostAndPort(WithoutScheme(options.addresses[0]));
    if (!options.name.empty() || (first && address != options.addresses[0])) {
      arguments_.SetSslTargetNameOverride(options.name.empty() ? first->host : options.name);
    }
  }
  for (const char* variable : {"http_proxy", "https_proxy", "grpc_proxy"}) {
    if (!is_local && std::getenv(variable) != nullptr) proxy_variable_ = variable;
  }
  arguments_.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, !is_local);
  arguments_.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A new channel must not inherit the reconnection backoff of an old one.
  arguments_.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments_.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kConnectTimeout.count());
  // Pings find out within 8 s that a server has frozen, or its machine has vanished.
  arguments_.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2000);
  arguments_.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 6000);
  arguments_.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (options.streams > 1 || options.addresses.size() > 1)
    arguments_.SetServiceConfigJSON(kSpreadingConfig);
}

std::shared_ptr<grpc::Channel> Server::Channel(bool again) {
  const std::scoped_lock lock(mutex_);
  if (channel_ && !again) return channel_;
  if (is_private) EnsureDaemon(*socket, again);
  const std::string target = socket ? "unix:" + EscapeSocket(*socket, alias_) : address;
  return channel_ = grpc::CreateCustomChannel(target, credentials_, arguments_);
}

std::string Server::Describe(const grpc::Status& status, bool was_reached) const {
  if (IsFromDaemon(status)) return status.error_message();
  if (was_reached) return fmt::format("lost {}: {}", address, status.error_message());
  if (socket) {
    const std::optional<pid_t> daemon = FindListener(*socket);
    return fmt::format(
        "cannot reach {}: {}", address,
        daemon ? fmt::format("process {} listens there, but does not answer", *daemon)
               : "nothing is listening there; start puzzled, or check --server and PUZZLE_SERVER");
  }
  return fmt::format(
      "cannot reach {}{}: check that puzzled runs there, and {} ({})", address,
      proxy_variable_ != nullptr
          ? fmt::format(" (${} names a proxy, which $no_proxy can bypass)", proxy_variable_)
          : "",
      uses_tls_ ? "that it speaks TLS (else give --plaintext) with a certificate that fits "
                  "--tls-ca and --tls-name, and accepts --tls-cert and --tls-key"
                : "give --tls or --tls-ca if it speaks TLS",
      status.error_message());
}

}  // namespace puzzle::cli
