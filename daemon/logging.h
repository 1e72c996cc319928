// The daemon's log: one line of key=value pairs for each event, on standard error.
#pragma once

#include <string>

namespace puzzle::daemon {

// Sets up spdlog's default logger, and sends what gRPC, protobuf and Abseil log through it. `level`
// is debug, info, warn or error. Call it once, before any thread starts.
void SetUpLogging(const std::string& level);

}  // namespace puzzle::daemon
