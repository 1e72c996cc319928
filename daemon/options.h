// puzzled's command line.
#pragma once

#include <string>
#include <variant>

#include "daemon/rpc/server.h"

namespace puzzle::daemon {

struct Options {
  RuntimeOptions runtime;
  ListenOptions listen;
  ServiceOptions service;
  double grace_seconds = 5;
  int ready_descriptor = -1;
  std::string metrics_address;
  std::string log_level = "info";
};

// The options, with every default filled in; or, having printed help, the version or a complaint,
// the exit status. Throws std::runtime_error if an address is malformed or unsafe, or a default
// cannot be found.
std::variant<Options, int> ParseOptions(int argc, char** argv);

}  // namespace puzzle::daemon
