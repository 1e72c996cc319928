// Listens, with health checks and reflection.
#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "daemon/rpc/listener.h"
#include "daemon/service/service.h"

namespace grpc {
class Server;
}  // namespace grpc

namespace puzzle::daemon {

class GrpcService;
class HealthService;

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
  Server(Service& service, const ListenOptions& options);
  ~Server();

  // Sets what health checks answer. Once the service is draining, that stays NOT_SERVING.
  void SetHealthy(bool healthy);

  // Stops listening, gives open calls `seconds`, cancels those left, and waits for them.
  void Shutdown(double seconds);

 private:
  Service& service_;
  std::list<Listener> listeners_;
  std::unique_ptr<HealthService> health_;
  std::unique_ptr<GrpcService> grpc_service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace puzzle::daemon
