// Prometheus metrics over HTTP. docs/daemon.md lists them.
#pragma once

#include <memory>
#include <string>

#include "daemon/service/service.h"

namespace puzzle::daemon {

// Serves /metrics on HOST:PORT for as long as the result lives. Sets the service's `on_request`.
// Throws std::runtime_error if it cannot listen.
std::shared_ptr<void> ServeMetrics(const std::string& address, const Runtime& runtime,
                                   ServiceOptions& service);

}  // namespace puzzle::daemon
