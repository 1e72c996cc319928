// The daemon's RPCs, with gRPC out of sight.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/rpc/route.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::cli {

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
  template <typename Response>
  using Receiver = std::function<void(const Response&)>;

  // With `may_start`, and no server named, it starts a private daemon whenever none is listening.
  // Throws as Route does.
  Connection(const ServerOptions& options, bool may_start);
  ~Connection();

  v1::SolveResponse Call(const v1::SolveRequest& request);
  v1::HintResponse Call(const v1::HintRequest& request);
  v1::VerifyResponse Call(const v1::VerifyRequest& request);
  v1::ListEnginesResponse Call(const v1::ListEnginesRequest& request);
  v1::ListTablesResponse Call(const v1::ListTablesRequest& request);
  v1::DeleteTablesResponse Call(const v1::DeleteTablesRequest& request);
  v1::GetStatusResponse Call(const v1::GetStatusRequest& request);
  v1::StopResponse Call(const v1::StopRequest& request);
  void Call(const v1::ListSolutionsRequest& request,
            const Receiver<v1::ListSolutionsResponse>& receive);
  void Call(const v1::GenerateRequest& request, const Receiver<v1::GenerateResponse>& receive);
  void Call(const v1::PrepareTablesRequest& request,
            const Receiver<v1::PrepareTablesResponse>& receive);

  // Opens a stream, to the next healthy server if there are several. Set `again` after a breakdown.
  // It must not outlive this connection.
  std::unique_ptr<BatchStream> OpenBatch(bool again);

  const Route& route() const;

 private:
  class Channel;
  std::unique_ptr<Channel> channel_;
};

}  // namespace puzzle::cli
