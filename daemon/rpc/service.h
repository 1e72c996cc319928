// The PuzzleSolver service.
#pragma once

#include <functional>
#include <memory>

#include "daemon/rpc/planner.h"
#include "daemon/rpc/traffic.h"

namespace grpc {
class Service;
}

namespace puzzle::daemon {

struct ServiceOptions {
  TimePolicy time;
  int max_streams = 256;
  double idle_exit_seconds = 0;  // Only to report.
  std::function<void()> stop;    // Begins the shutdown, and returns.
};

// Keeps the references.
std::shared_ptr<grpc::Service> MakeService(Resources& resources, Traffic& traffic,
                                           const ServiceOptions& options);

}  // namespace puzzle::daemon
