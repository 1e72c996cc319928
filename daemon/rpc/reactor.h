// Connects gRPC's calls to the service. Every method is served as a stream of raw messages, so that
// the service decides when one is read, and reports one that cannot be parsed.
#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_builder.h>

#include <thread>

#include "daemon/service/service.h"

namespace puzzle::daemon {

inline constexpr const char* kServiceName = "puzzle.v1.PuzzleSolver";

// What a tag of the completion queue points to. It is made with new, and is deleted once it has
// run.
using Tag = std::function<void(bool ok)>;

// It polls a completion queue on threads of its own, because those of gRPC's callback API sleep for
// 100 ms after an idle second.
class GrpcService final : public grpc::Service {
 public:
  // Registers itself with `builder`. Keeps the reference to `service`.
  GrpcService(daemon::Service& service, grpc::ServerBuilder& builder);
  ~GrpcService() override { Stop(); }

  // Call it once the server has started.
  void Start();
  // Runs the queue's last events. Those read the server, so call it after the server's shutdown and
  // before its destruction.
  void Stop();
  grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

 private:
  class Reactor;

  // Returns when the queue has shut down, or is empty at `until`.
  void RunEvents(std::chrono::system_clock::time_point until);

  daemon::Service& service_;
  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::vector<std::string> paths_;  // Of each method.
  std::atomic<bool> has_run_event_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace puzzle::daemon
