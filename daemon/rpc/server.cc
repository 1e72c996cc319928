#include "daemon/rpc/server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <climits>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "daemon/host/failure.h"
#include "daemon/rpc/health.h"

namespace puzzle::daemon {
namespace {

std::string ReadPem(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  return {std::istreambuf_iterator<char>(in), {}};
}

// gRPC does not report bad TLS files for connections that are handed to it.
void CheckTlsFiles(const ListenOptions& options) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  const std::filesystem::path& authority = options.client_authority;
  if (SSL_CTX_use_certificate_chain_file(tls.get(), options.certificate.c_str()) != 1 ||
      SSL_CTX_use_PrivateKey_file(tls.get(), options.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1 ||
      (!authority.empty() && SSL_CTX_load_verify_file(tls.get(), authority.c_str()) != 1)) {
    throw std::runtime_error(
        "the TLS files cannot be used; each must be PEM, and --tls-key must belong to --tls-cert");
  }
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const std::string& address,
                                                     const ListenOptions& options) {
  if (SocketPath(address) || options.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({ReadPem(options.key), ReadPem(options.certificate)});
  if (!options.client_authority.empty()) {
    tls.pem_root_certs = ReadPem(options.client_authority);
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  CheckTlsFiles(options);
  return grpc::SslServerCredentials(tls);
}

}  // namespace

Server::Server(Service& service, const ListenOptions& options) : service_(service) {
  // Never undone: after a large reply, gRPC's own teardown waits up to 10 s for an idle poller.
  grpc_init();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  grpc_service_ = std::make_unique<GrpcService>(service, builder);
  health_ = std::make_unique<HealthService>();
  builder.RegisterService(health_.get());
  // Otherwise gRPC would buffer megabytes for each stream that the service is not reading.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // The listeners find vanished clients. A ping would also drop one that is only suspended.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, INT_MAX);
  // Clients may ping as often as they like, with or without calls.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  std::vector<std::shared_ptr<grpc::experimental::ExternalConnectionAcceptor>> acceptors;
  for (const std::string& address : options.addresses) {
    acceptors.push_back(builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        Credentials(address, options)));
    listeners_.emplace_back(address);
  }
  server_ = builder.BuildAndStart();
  if (!server_) throw std::runtime_error("gRPC did not start");
  grpc_service_->Start();
  health_->Start(grpc_service_->queue());
  for (size_t i = 0; Listener& listener : listeners_) {
    listener.Start(
        [acceptor = acceptors[i++], origin = listener.descriptor()](Descriptor connection) {
          grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters parameters;
          parameters.listener_fd = origin;
          parameters.fd = connection.Release();
          acceptor->HandleNewConnection(&parameters);
        });
    spdlog::info("event=listening address={}", Quoted(listener.address()));
  }
}

Server::~Server() {
  Shutdown(0);
  grpc_service_->Stop();
}

void Server::SetHealthy(bool healthy) {
  health_->Update([&] { return healthy && !service_.draining; });
}

void Server::Shutdown(double seconds) {
  for (Listener& listener : listeners_) listener.Stop();
  const std::chrono::milliseconds wait(static_cast<int64_t>(seconds * 1000));
  server_->Shutdown(std::chrono::system_clock::now() + wait);
}

}  // namespace puzzle::daemon
