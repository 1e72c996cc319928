// Prometheus metrics over HTTP. docs/daemon.md lists them.
#pragma once

#include <memory>
#include <string>

#include "daemon/host/resources.h"
#include "daemon/rpc/traffic.h"

namespace puzzle::daemon {

// Serves /metrics on HOST:PORT for as long as the result lives. Call it before any request. Keeps
// the references. Throws std::runtime_error if it cannot listen.
std::shared_ptr<void> ServeMetrics(const std::string& address, const Resources& resources,
                                   Traffic& traffic);

}  // namespace puzzle::daemon
