#include "daemon/rpc/server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "daemon/host/failure.h"
#include "proto/address.h"

namespace puzzle::daemon {
namespace {

constexpr const char* kServiceName = "puzzle.v1.PuzzleSolver";

std::string ReadPem(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  return {std::istreambuf_iterator<char>(in), {}};
}

std::shared_ptr<grpc::ServerCredentials> TcpCredentials(const std::string& address,
                                                        const ListenOptions& options) {
  // Nothing could keep other users from an abstract socket, yet it would pass for the owner's.
  if (address.starts_with("unix-abstract:") || address.find(':') == std::string::npos) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}; give unix:PATH or HOST:PORT", address));
  }
  if (options.certificate.empty()) {
    if (options.plaintext || IsLoopback(address)) return grpc::InsecureServerCredentials();
    throw std::runtime_error(
        fmt::format("{} is beyond loopback; give --tls-cert and --tls-key, or --plaintext on a "
                    "network that you "
                    "trust",
                    address));
  }
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({ReadPem(options.key), ReadPem(options.certificate)});
  if (!options.client_authority.empty()) {
    tls.pem_root_certs = ReadPem(options.client_authority);
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace

Server::Server(grpc::Service& service, const ListenOptions& options) {
  // Never undone: after a large reply, gRPC's own teardown waits up to 10 s for an idle poller.
  grpc_init();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.RegisterService(&service);
  // By default a second daemon would share the port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Finds a client whose machine has vanished, which cancels its calls.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  std::vector<int> ports(options.addresses.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string& address = options.addresses[i];
    const auto socket = SocketPath(address);
    if (socket) Claim(*socket);
    builder.AddListeningPort(
        address, socket ? grpc::InsecureServerCredentials() : TcpCredentials(address, options),
        &ports[i]);
  }
  server_ = builder.BuildAndStart();
  if (!server_) {
    throw std::runtime_error(fmt::format(
        "cannot listen on {}; another daemon may have the port, or the address{} may be wrong",
        fmt::join(options.addresses, ", "),
        options.certificate.empty() ? "" : " or the TLS files"));
  }
  server_->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string& address = options.addresses[i];
    spdlog::info(
        "event=listening address={}",
        Quoted(SocketPath(address)
                   ? address
                   : fmt::format("{}:{}", address.substr(0, address.rfind(':')), ports[i])));
  }
}

Server::~Server() = default;

// gRPC would replace a live socket without a word.
void Server::Claim(const std::filesystem::path& socket) {
  if (!locks_.emplace_back(socket.string() + ".lock").TryLock()) {
    throw std::runtime_error(fmt::format(
        "another daemon is listening on {}; stop it with `puzzle stop`, or choose another --listen",
        socket.string()));
  }
}

void Server::ReportUnhealthy() { server_->GetHealthCheckService()->Shutdown(); }

void Server::Shutdown(double seconds) {
  const std::chrono::milliseconds wait(static_cast<int64_t>(seconds * 1000));
  server_->Shutdown(std::chrono::system_clock::now() + wait);
}

}  // namespace puzzle::daemon
