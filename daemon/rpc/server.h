// Listens, with health checks and reflection.
#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "daemon/rpc/listener.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace puzzle::daemon {

struct ListenOptions {
  std::vector<std::string> addresses;  // unix:PATH or HOST:PORT.
  // PEM files. With a certificate, every TCP address speaks TLS.
  std::filesystem::path certificate, key, client_authority;
  bool plaintext = false;  // Whether plain text may go beyond loopback. ParseOptions enforces it.
};

class Server {
 public:
  // Starts serving. Throws std::runtime_error, naming the cause and the fix, if an address is
  // taken or the TLS files are bad. The service must outlive it.
  Server(grpc::Service& service, const ListenOptions& options);
  ~Server();

  // Health checks answer NOT_SERVING from now on.
  void ReportUnhealthy();

  // Stops listening, gives open calls `seconds`, cancels those left, and waits for them.
  void Shutdown(double seconds);

 private:
  std::list<Listener> listeners_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace puzzle::daemon
