// The daemon's RPCs.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "client/rpc/route.h"
#include "puzzle/v1/puzzle.grpc.pb.h"

namespace puzzle::cli {

using Stub = v1::PuzzleSolver::Stub;

// The daemon's own errors carry details; those that gRPC makes up do not.
inline bool IsFromDaemon(const grpc::Status& status) { return !status.error_details().empty(); }

// Connects at the first call. A call throws UsageError if the daemon blames the request, and
// std::runtime_error if it fails otherwise. Thread-safe.
class Connection {
 public:
  // With `may_start`, and no server named, it starts a private daemon whenever none is listening.
  // Throws as Route does.
  Connection(const ServerOptions& options, bool may_start);

  // Calls a method that has one reply, as in Call(&Stub::Solve, request).
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request = {}) {
    Response response;
    Attempt([&](Stub& stub, grpc::ClientContext& context, bool& /*heard*/) {
      return (stub.*method)(&context, request, &response);
    });
    return response;
  }

  // Calls a method that streams its replies, and passes each to `receive`.
  template <typename Request, typename Response>
  void Call(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                          const Request&),
            const Request& request, const auto& receive) {
    Attempt([&](Stub& stub, grpc::ClientContext& context, bool& heard) {
      const auto stream = (stub.*method)(&context, request);
      for (Response response; stream->Read(&response); heard = true) receive(response);
      return stream->Finish();
    });
  }

  // Set `again` after a failure, to start a new private daemon if the last has gone. Set
  // `for_streams` to give all servers time to connect, so that streams spread over them.
  std::shared_ptr<grpc::Channel> Channel(bool again, bool for_streams);

  // The message for a failed call. `heard` tells whether the call had any reply first.
  std::string Describe(const grpc::Status& status, bool heard) const;

  const Route& route() const { return route_; }

 private:
  void Attempt(const std::function<grpc::Status(Stub&, grpc::ClientContext&, bool& heard)>& call);

  const Route route_;
  const bool starts_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace puzzle::cli
