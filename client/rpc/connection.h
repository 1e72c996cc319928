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

// Why a stream ended before its boards were answered.
struct Breakdown {
  enum class Kind {
    kFinal,        // Another try would end the same way.
    kUnreachable,  // Worth another try only if a server has answered before.
    kPassing,
  };
  Kind kind;
  std::string message;
};

// One call of SolveBatch. One thread may write while another reads, and any may cancel.
class BatchStream {
 public:
  virtual ~BatchStream() = default;

  // With `more`, the request may be held back, to travel with the next. False if the call is over.
  virtual bool Write(const v1::SolveBatchRequest& request, bool more) = 0;
  virtual void EndWrites() = 0;
  virtual bool Read(v1::SolveBatchResponse& response) = 0;
  virtual void Cancel() = 0;

  // Call it once, after reads and writes have ended.
  virtual Breakdown Finish() = 0;
};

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

  // Opens a stream, to the next healthy server if there are several. Set `again` after a breakdown.
  // It must not outlive this connection.
  std::unique_ptr<BatchStream> OpenBatch(bool again);

  const Route& route() const { return route_; }

 private:
  // With `again`, a private daemon is looked for afresh.
  std::shared_ptr<grpc::Channel> Channel(bool again, bool for_streams);
  void Attempt(const std::function<grpc::Status(Stub&, grpc::ClientContext&, bool& heard)>& call);

  const Route route_;
  const bool starts_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace puzzle::cli
