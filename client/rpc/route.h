// How to reach the servers that the options name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "client/options.h"

namespace puzzle::cli {

struct Route {
  // Checks the options, reads the TLS files and, among several addresses, looks up host names.
  // Throws UsageError, or std::runtime_error if no name resolves.
  explicit Route(const ServerOptions& options);

  // The cause and the fix, from what gRPC said when it could not reach a server.
  std::string Explain(std::string_view complaint) const;

  std::string shown;                            // The addresses as messages show them.
  std::string target;                           // The addresses as gRPC takes them.
  std::optional<std::filesystem::path> socket;  // If the one address is a Unix socket.
  bool is_default = false;
  int streams = 1;
  bool spreads = false;  // Whether calls are balanced over several servers or streams.
  bool may_use_proxy = false;

  bool tls = false;
  std::string name;  // The name that certificates must bear, if not the target's.
  std::string authority_pem;
  std::string certificate_pem;
  std::string key_pem;
};

}  // namespace puzzle::cli
