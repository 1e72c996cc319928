#include "client/rpc/connection.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "client/rpc/private_daemon.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

// A private daemon may exit for idleness just as a call arrives, so calls to it are retried.
constexpr int kPrivateAttempts = 6;

constexpr const char* kSpreadingConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "puzzle.v1.PuzzleSolver"},
  "methodConfig": [{
    "name": [{"service": "puzzle.v1.PuzzleSolver"}],
    "retryPolicy": {"maxAttempts": 4, "initialBackoff": "0.05s", "maxBackoff": "1s",
                    "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE"]}
  }, {
    "name": [{"service": "puzzle.v1.PuzzleSolver", "method": "SolveBatch"}]
  }]
})";

std::shared_ptr<grpc::Channel> Dial(const Route& route) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, route.may_use_proxy);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, route.spreads);
  // A new channel must not inherit the reconnection backoff of an old one.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Pings detect a server whose machine has vanished. Old daemons allow one every five minutes.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 6 * 60'000);
  if (route.spreads) arguments.SetServiceConfigJSON(kSpreadingConfig);
  if (!route.name.empty()) arguments.SetSslTargetNameOverride(route.name);
  const auto credentials =
      route.tls ? grpc::SslCredentials({route.authority_pem, route.key_pem, route.certificate_pem})
                : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel(route.target, credentials, arguments);
}

// round_robin picks among the servers that are ready, so the first to connect would get every
// stream. This gives the others a moment. Only a wait on the channel drives their handshakes.
void AwaitServers(grpc::Channel& channel) {
  const auto now = std::chrono::system_clock::now;
  for (auto state = channel.GetState(true);
       state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING;
       state = channel.GetState(true)) {
    channel.WaitForStateChange(state, now() + 1s);
  }
  channel.WaitForStateChange(GRPC_CHANNEL_READY, now() + 100ms);
}

}  // namespace

Connection::Connection(const ServerOptions& options, bool may_start)
    : route_(options), starts_(may_start && route_.is_default) {
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);  // The CLI explains failures itself.
}

std::shared_ptr<grpc::Channel> Connection::Channel(bool again, bool for_streams) {
  const std::lock_guard lock(mutex_);
  if (channel_ && !(again && starts_)) return channel_;
  if (starts_) EnsureDaemon(*route_.socket);
  channel_ = Dial(route_);
  if (route_.spreads && for_streams) AwaitServers(*channel_);
  return channel_;
}

std::string Connection::Describe(const grpc::Status& status, bool heard) const {
  if (IsFromDaemon(status)) return status.error_message();
  if (heard) return fmt::format("lost {}: {}", route_.shown, status.error_message());
  return fmt::format("cannot reach {}: {}", route_.shown, route_.Explain(status.error_message()));
}

void Connection::Attempt(
    const std::function<grpc::Status(Stub&, grpc::ClientContext&, bool&)>& call) {
  for (int attempt = 1;; ++attempt) {
    Stub stub(Channel(attempt > 1, /*for_streams=*/false));
    grpc::ClientContext context;
    bool heard = false;
    const grpc::Status status = call(stub, context, heard);
    const grpc::StatusCode code = status.error_code();
    if (status.ok()) return;
    if (code == grpc::INVALID_ARGUMENT || code == grpc::NOT_FOUND) {
      throw UsageError(status.error_message());
    }
    if (code != grpc::UNAVAILABLE || !starts_ || heard || attempt == kPrivateAttempts) {
      throw std::runtime_error(Describe(status, heard));
    }
    std::this_thread::sleep_for(100ms * (1 << attempt));
  }
}

}  // namespace puzzle::cli
