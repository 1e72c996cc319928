// Calls on the servers that the options name.
#pragma once

#include <deque>
#include <functional>

#include "client/rpc/retry.h"
#include "puzzle/v1/puzzle.grpc.pb.h"

namespace puzzle::cli {

using Stub = v1::PuzzleSolver::Stub;

// A call goes to the first server that takes it, and is repeated as Retry allows. It throws
// UsageError if the daemon blames the request, and std::runtime_error if it fails otherwise.
class Connection {
 public:
  // `addresses` are some or all of those in `options`. Throws as Server does.
  Connection(const ServerOptions& options, const std::vector<std::string>& addresses,
             bool may_start);

  // Calls a method that has one reply, as in Call(&Stub::Solve, request).
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request = {}) {
    Response response;
    Attempt([&](Stub& stub, grpc::ClientContext& context, Retry& /*retry*/) {
      return (stub.*method)(&context, request, &response);
    });
    return response;
  }

  // Calls a method that streams its replies, and passes each to `receive`, with whether it is the
  // first of an attempt. That returns false for a reply that a shutdown has cut short.
  template <typename Request, typename Response>
  void Call(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                          const Request&),
            const Request& request, const auto& receive) {
    Attempt([&](Stub& stub, grpc::ClientContext& context, Retry& retry) {
      const auto stream = (stub.*method)(&context, request);
      bool is_whole = true;
      Response response;
      for (bool is_first = true; stream->Read(&response); is_first = false) {
        is_whole &= receive(response, is_first);
        if (is_whole) retry.Succeed();
      }
      const grpc::Status status = stream->Finish();
      return status.ok() && !is_whole ? CutShort() : status;
    });
  }

  std::deque<Server> servers;

 private:
  void Attempt(const std::function<grpc::Status(Stub&, grpc::ClientContext&, Retry&)>& call);
};

}  // namespace puzzle::cli
