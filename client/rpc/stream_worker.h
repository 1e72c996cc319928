// Sends its share of a batch over one gRPC stream, and opens another when that one breaks.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <thread>

#include "client/rpc/reorder_buffer.h"

namespace puzzle::cli {

// Has its own threads. It puts its boards' answers into the buffer, or stops the buffer with a
// failure. Calls need the buffer's mutex held; the destructor needs it free, and Close() called.
class StreamWorker {
 public:
  // The arguments must outlive this.
  StreamWorker(ReorderBuffer& buffer, Connection& connection, const v1::SolveRequest& request)
      : buffer_(buffer), connection_(connection), request_(request), thread_([this] { Run(); }) {}

  void Add(std::shared_ptr<PendingBoard> board) { unsent_.push_back(std::move(board)); }

  // Call it after Add, and when the input has ended.
  void Wake() { changed_.notify_all(); }

  // Call it once the buffer has stopped.
  void Close();

  size_t load() const { return unsent_.size() + sent_.size() + refused_.size(); }

 private:
  using Stream = grpc::ClientReaderWriter<v1::SolveBatchRequest, v1::SolveBatchResponse>;
  using Queue = std::deque<std::shared_ptr<PendingBoard>>;

  void Run();
  void RunStream(bool again);
  void Send(Stream& stream);
  void Receive(v1::SolveBatchResponse& response);
  bool IsTransient(const grpc::Status& status, grpc::Channel& channel) const;
  void Recover(bool transient, const std::string& message);

  ReorderBuffer& buffer_;
  Connection& connection_;
  const v1::SolveRequest& request_;
  std::condition_variable changed_;
  Queue refused_;  // Read one after another, these three queues are in input order.
  Queue sent_;
  Queue unsent_;
  grpc::ClientContext* context_ = nullptr;  // Of the open stream, if there is one.
  bool stop_sending_ = false;               // The open stream has ended, or has refused a board.
  bool ever_heard_ = false;                 // Whether any server has replied to this worker.
  int failures_ = 0;                        // Streams that have broken since the last answer.
  std::jthread thread_;                     // Last, so that it starts last and is joined first.
};

}  // namespace puzzle::cli
