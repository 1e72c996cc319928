// What every kind of call needs on its way in.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include <functional>
#include <memory>
#include <string>

#include "daemon/rpc/planner.h"
#include "daemon/rpc/traffic.h"

namespace puzzle::daemon {

// With ErrorInfo and BadRequest details.
grpc::Status ToStatus(const Failure& failure);

// The scheduler's view of a call. Its deadline comes a little early, to leave time for the reply.
std::shared_ptr<Caller> CallerOf(const grpc::CallbackServerContext& context);

// Empty unless the log needs it.
inline std::string PeerOf(const grpc::CallbackServerContext& context) {
  return LogsRequests() ? context.peer() : std::string();
}

// Thread-safe.
struct FrontDesk {
  // Throws Failure during shutdown.
  void Admit() const;
  // Throws Failure if the queue is full.
  void Submit(Effort& effort, std::function<void()> job) const;

  Resources& resources;
  Traffic& traffic;
  const Planner planner;
  const int max_streams;
};

}  // namespace puzzle::daemon
