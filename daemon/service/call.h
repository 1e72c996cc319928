// The one path that every call takes: read a message, start its request, run its steps as jobs, and
// write the replies in order. It knows nothing of gRPC.
#pragma once

#include <deque>
#include <optional>

#include "daemon/host/failure.h"
#include "daemon/service/handlers.h"

namespace puzzle::daemon {

// A message that has arrived. Copying a large one out of the transport's buffers takes
// milliseconds, so that is left to the job which parses it.
struct Message {
  size_t size;
  std::function<std::string()> take_bytes;
};

// The connection of one call. The call has at most one read and one write under way, and does not
// touch its transport after OnFinished. None of these may call back into the call before it
// returns.
class Transport {
 public:
  virtual ~Transport() = default;

  // Answered by Call::OnMessage, or Call::OnEndOfMessages.
  virtual void Read() = 0;
  // Answered by Call::OnWritten. With `more`, another write follows at once.
  virtual void Write(std::string reply, bool more) = 0;
  // Ends the call, after `last_reply` if there is one. Answered by Call::OnFinished.
  virtual void Finish(std::optional<std::string> last_reply, const Failure* failure) = 0;
  // Drops the connection's stream, so that a write which the client does not take fails.
  virtual void Abort() = 0;
  // The client's address. It starts with "unix:" on a Unix socket.
  virtual std::string Peer() const = 0;
};

// It reads and computes only while there is room to queue the replies, so a client who stalls holds
// bounded memory and no thread. Thread-safe.
class Call : public std::enable_shared_from_this<Call> {
 public:
  // Make it with std::make_shared. `seconds` are left until the call's deadline.
  Call(Service& service, const Method& method, Transport& transport, double seconds);
  ~Call();

  // The transport's events.
  void Start();
  void OnMessage(Message message);
  void OnEndOfMessages();
  void OnWritten(bool ok);
  void OnFinished();
  void OnCancelled() { Abandon({kCancelled, "the call was cancelled"}); }

  // Ends the call at once, and stops its work.
  void Abandon(const Failure& failure);
  // Sends the replies that are being held back to share a write. Call it every few milliseconds.
  void Flush();

  // Whether any request is unanswered, or any reply unsent.
  bool IsBusy() const;
  // What the call has been waiting for from its client, while gRPC may hold buffers for it. Ending
  // a call costs its client more, the later its kind is in this list.
  enum class Wait { kReader, kRequest, kBoardOfIdleBatch, kBoardOfBusyBatch, kNothing };
  Wait WaitsFor(double now) const;
  double opened_at() const { return opened_at_; }

 private:
  class Exchange;
  struct QueuedReply {
    std::string bytes;
    BasicReservation<Budget&> memory;
  };

  void Run(const std::shared_ptr<Exchange>& exchange, bool in_job);

  // These need the mutex.
  void Submit(const std::shared_ptr<Exchange>& exchange);
  void Fail(Exchange& exchange, const Failure& failure);
  void Advance(bool flush);
  void CollectReplies();
  bool HasRoom() const;
  void Record(const char* status, double arrived_at, const std::string& details) const;

  Service& service_;
  const Method& method_;
  Transport& transport_;
  const std::shared_ptr<Caller> caller_;
  const std::string peer_;  // Empty unless the log needs it.
  const double opened_at_;

  mutable std::mutex mutex_;                         // Guards the rest.
  std::deque<std::shared_ptr<Exchange>> exchanges_;  // The unanswered ones, the oldest first.
  std::deque<QueuedReply> replies_;                  // Those that are ready to be written.
  std::optional<QueuedReply> written_;               // Holds the memory of the last one written.
  double queued_bytes_ = 0;                          // The replies' sizes, expected or real.
  std::optional<Failure> failure_;
  double reading_since_ = kForever;
  double writing_since_ = kForever;
  bool expects_messages_ = true;
  bool has_had_message_ = false;
  bool has_written_ = false;
  bool is_finished_ = false;
};

}  // namespace puzzle::daemon
