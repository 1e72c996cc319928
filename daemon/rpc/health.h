// The standard health service, for the server as a whole ("") and for PuzzleSolver. gRPC's own
// starts threads that take the polling from ours, which makes every small call a third slower.
#pragma once

#include <mutex>

#include "daemon/rpc/reactor.h"
#include "grpc/health/v1/health.grpc.pb.h"

namespace puzzle::daemon {

namespace health = grpc::health::v1;

// A watcher holds no thread. Thread-safe.
class HealthService final : public health::Health::WithAsyncMethod_Watch<health::Health::Service> {
 public:
  // Call it once the server has started. The queue's tags are those of reactor.h.
  void Start(grpc::ServerCompletionQueue* queue);
  // Calls `is_serving` under a lock, so that an older verdict cannot replace a newer one.
  void Update(absl::FunctionRef<bool()> is_serving);

  grpc::Status Check(grpc::ServerContext* context, const health::HealthCheckRequest* request,
                     health::HealthCheckResponse* response) override;

 private:
  struct Watcher;
  using Response = health::HealthCheckResponse;

  // These need the mutex.
  Response::ServingStatus StatusOf(const std::string& service) const;
  void Notify(const std::shared_ptr<Watcher>& watcher);

  std::mutex mutex_;
  bool is_serving_ = true;
  std::vector<std::weak_ptr<Watcher>> watchers_;
};

}  // namespace puzzle::daemon
