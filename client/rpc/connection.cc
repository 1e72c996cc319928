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

// For a private daemon, which may exit for idleness just as a call arrives.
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
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);  // A new channel forgets old failures.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Finds a server whose machine has vanished. Old daemons allow a ping every five minutes.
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

// The daemon's own refusals carry details; gRPC's do not.
bool IsUnreachable(const grpc::Status& status) {
  return status.error_code() == grpc::UNAVAILABLE && status.error_details().empty();
}

std::string Describe(const grpc::Status& status, const Route& route, bool heard) {
  if (!status.error_details().empty()) return status.error_message();
  if (heard) return fmt::format("lost {}: {}", route.shown, status.error_message());
  return route.Explain(status.error_message());
}

class GrpcBatchStream : public BatchStream {
 public:
  GrpcBatchStream(std::shared_ptr<grpc::Channel> channel, const Route& route)
      : channel_(std::move(channel)),
        route_(route),
        stream_(Stub(channel_).SolveBatch(&context_)) {}

  bool Write(const v1::SolveBatchRequest& request, bool more) override {
    return stream_->Write(request,
                          more ? grpc::WriteOptions().set_buffer_hint() : grpc::WriteOptions());
  }

  void EndWrites() override { stream_->WritesDone(); }
  void Cancel() override { context_.TryCancel(); }

  bool Read(v1::SolveBatchResponse& response) override {
    const bool read = stream_->Read(&response);
    heard_ |= read;
    return read;
  }

  Breakdown Finish() override {
    const grpc::Status status = stream_->Finish();
    if (status.ok()) return {Breakdown::Kind::kPassing, route_.shown + " left boards unanswered"};
    return {Classify(status), Describe(status, route_, heard_)};
  }

 private:
  Breakdown::Kind Classify(const grpc::Status& status) const {
    const bool none_left =
        !route_.spreads || channel_->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE;
    if (IsUnreachable(status) && none_left && !route_.is_default)
      return Breakdown::Kind::kUnreachable;
    // A proxy that loses its server resets the stream, which shows as one of these.
    const grpc::StatusCode code = status.error_code();
    const bool reset = status.error_details().empty() &&
                       (code == grpc::CANCELLED || code == grpc::INTERNAL || code == grpc::UNKNOWN);
    return code == grpc::UNAVAILABLE || reset ? Breakdown::Kind::kPassing : Breakdown::Kind::kFinal;
  }

  std::shared_ptr<grpc::Channel> channel_;
  const Route& route_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::SolveBatchRequest, v1::SolveBatchResponse>> stream_;
  bool heard_ = false;
};

}  // namespace

Connection::Connection(const ServerOptions& options, bool may_start)
    : route_(options), starts_(may_start && route_.is_default) {
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);  // The CLI explains failures itself.
}

std::unique_ptr<BatchStream> Connection::OpenBatch(bool again) {
  return std::make_unique<GrpcBatchStream>(Channel(again, /*for_streams=*/true), route_);
}

std::shared_ptr<grpc::Channel> Connection::Channel(bool again, bool for_streams) {
  const std::lock_guard lock(mutex_);
  if (channel_ && !(again && starts_)) return channel_;
  if (starts_) EnsureDaemon(*route_.socket);
  channel_ = Dial(route_);
  if (route_.spreads && for_streams) AwaitServers(*channel_);
  return channel_;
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
      throw std::runtime_error(Describe(status, route_, heard));
    }
    std::this_thread::sleep_for(100ms * (1 << attempt));
  }
}

}  // namespace puzzle::cli
