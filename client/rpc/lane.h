// One stream of a batch, and those that replace it when it breaks.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <thread>

#include "client/rpc/window.h"

namespace puzzle::cli {

// Has its own threads. It answers its tickets through the window, or stops the window with a
// failure. Calls need the window's mutex held; the destructor needs it free, and Close() called.
class Lane {
 public:
  // The arguments must outlive this.
  Lane(Window& window, Connection& connection, const v1::SolveRequest& request)
      : window_(window), connection_(connection), request_(request), thread_([this] { Run(); }) {}

  void Add(std::shared_ptr<Ticket> ticket) { unsent_.push_back(std::move(ticket)); }

  // Call it after Add, and when the input has ended.
  void Wake() { changed_.notify_all(); }

  // Call it once the window has stopped.
  void Close();

  size_t load() const { return unsent_.size() + sent_.size() + refused_.size(); }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Tickets = std::deque<std::shared_ptr<Ticket>>;

  void Run();
  Breakdown RunStream(bool again);
  void Send(BatchStream& stream);
  void Receive(v1::SolveBatchResponse& response);
  bool IsRefusal(const v1::SolveBatchResponse& response) const;
  void Recover(const Breakdown& breakdown, Lock& lock);

  Window& window_;
  Connection& connection_;
  const v1::SolveRequest& request_;
  std::condition_variable changed_;
  Tickets refused_;  // The oldest first in each, and these are the oldest.
  Tickets sent_;
  Tickets unsent_;
  BatchStream* stream_ = nullptr;
  bool stream_spent_ = false;  // No more boards go to it.
  bool heard_ = false;         // From any server, ever.
  int failures_ = 0;           // Streams since the last answer.
  std::jthread thread_;        // Last, so that it starts last and is joined first.
};

}  // namespace puzzle::cli
