#include "daemon/service/call.h"

#include <spdlog/spdlog.h>

#include <cmath>

#include "daemon/service/replies.h"

namespace puzzle::daemon {
namespace {

// A larger message takes too long to parse and validate on the transport's thread.
constexpr size_t kMaxSmallMessage = 1024;
// These keep every core fed with quick boards while a slow one holds up the replies.
constexpr size_t kMaxQueuedReplies = 256;
constexpr double kMaxQueuedBytes = 256 << 10;
// A write wakes threads at both ends, which costs much beside a quick board. So while this many
// boards are unanswered, up to as many replies are held back to share one.
constexpr size_t kRepliesPerWrite = 32;
// Quick requests end before their first progress is due, so watching costs them nothing.
constexpr double kFirstProgressSeconds = 0.025;
constexpr double kProgressSeconds = 0.1;

// How long before a call's deadline its searches end, so that the result still arrives.
double ReplyMargin(double seconds, int callers) {
  // gRPC's C-based clients may send a timeout up to 4% longer than the one that they enforce.
  constexpr double kRoundingShare = 0.05;
  // Calls that share a deadline must wind up and reply one after another.
  constexpr double kSecondsToReply = 0.1;
  constexpr double kSecondsPerCaller = 0.005;
  constexpr double kMaxShare = 0.5;
  const double replying = kSecondsToReply + kSecondsPerCaller * callers;
  return std::min(kRoundingShare * seconds + replying, kMaxShare * seconds);
}

double Deadline(const Service& service, double seconds) {
  if (seconds == kForever) return kForever;
  return service.runtime.Now() + seconds -
         ReplyMargin(seconds, service.runtime.scheduler.callers());
}

// Call it in a handler for any exception.
Failure CurrentFailure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {kOutOfMemory, "the daemon is out of memory; try again later"};
  } catch (const std::exception& error) {
    return {kInternal, Quoted(error.what())};
  }
}

}  // namespace

// One message and its replies. While it is `kRunning`, its members belong to the thread that runs
// it; otherwise the call's mutex guards them.
class Call::Exchange final : public Request {
 public:
  enum class State { kRunning, kReplied, kAwaitingRoom, kDone };

  Exchange(Call& call, Message arrived)
      : Request(call.service_, call.caller_),
        message_bytes(arrived.size),
        take_message(std::move(arrived.take_bytes)),
        call_(call) {}

  void Reply(const google::protobuf::MessageLite& response) override {
    reply.emplace(
        QueuedReply{response.SerializeAsString(), BasicReservation<Budget&>(runtime().budget)});
    reply->memory.TryResize(reply->bytes.size(), Priority::kOverdraft);
  }

  bool IsProgressDue() override {
    const double now = runtime().Now();
    if (now < progress_due_at_) return false;
    const std::scoped_lock lock(call_.mutex_);
    const bool is_next = call_.replies_.empty() && call_.writing_since_ == kForever &&
                         !call_.exchanges_.empty() && call_.exchanges_.front().get() == this;
    if (!is_next || now < progress_due_at_) return false;
    progress_due_at_ = kForever;
    return true;
  }

  void SendProgress(const google::protobuf::MessageLite& progress) override {
    std::string bytes = progress.SerializeAsString();
    const std::scoped_lock lock(call_.mutex_);
    progress_due_at_ = runtime().Now() + kProgressSeconds;
    if (call_.failure_) return;
    call_.queued_bytes_ += bytes.size();
    // The memory set aside for the solution covers it.
    call_.replies_.push_back({std::move(bytes), BasicReservation<Budget&>(runtime().budget)});
    call_.Advance(/*flush=*/true);
  }

  bool IsFromOwner() const override {
    const std::scoped_lock lock(call_.mutex_);
    return !call_.is_finished_ && call_.transport_.Peer().starts_with("unix:");
  }

  // A board's message grows with its cells, and its solution with their power 1.5.
  double ExpectedReplyBytes() const { return message_bytes * std::sqrt(message_bytes); }

  const size_t message_bytes;
  const double arrived_at = runtime().Now();
  std::function<std::string()> take_message;  // Until the handler has started.
  Step step;
  std::optional<QueuedReply> reply;
  const char* status = "OK";
  State state = State::kRunning;

 private:
  Call& call_;
  std::atomic<double> progress_due_at_ = arrived_at + kFirstProgressSeconds;
};

Call::Call(Service& service, const Method& method, Transport& transport, double seconds)
    : service_(service),
      method_(method),
      transport_(transport),
      caller_(std::make_shared<Caller>(Deadline(service, seconds))),
      peer_(spdlog::should_log(spdlog::level::debug) ? transport.Peer() : ""),
      opened_at_(service.runtime.Now()) {}

Call::~Call() = default;

void Call::Start() {
  const std::scoped_lock lock(mutex_);
  service_.Add(shared_from_this());
  Advance(/*flush=*/false);
}

void Call::OnMessage(Message message) {
  const auto exchange = std::make_shared<Exchange>(*this, std::move(message));
  const bool is_small = exchange->message_bytes <= kMaxSmallMessage;
  std::unique_lock lock(mutex_);
  if (failure_) return;
  has_had_message_ = true;
  reading_since_ = kForever;
  expects_messages_ = method_.kind == Method::Kind::kBatch;
  exchanges_.push_back(exchange);
  queued_bytes_ += exchange->ExpectedReplyBytes();
  if (service_.draining && method_.where != Method::Start::kAlwaysAtOnce) {
    expects_messages_ = false;
    Fail(*exchange, ShuttingDown());
  } else if (is_small && method_.where <= Method::Start::kAtOnce) {
    lock.unlock();
    return Run(exchange, /*in_job=*/false);
  } else {
    if (!is_small) exchange->expected_seconds = kLongSeconds;
    Submit(exchange);
  }
  Advance(/*flush=*/false);
}

void Call::OnEndOfMessages() {
  const std::scoped_lock lock(mutex_);
  reading_since_ = kForever;
  expects_messages_ = false;
  if (!has_had_message_ && !failure_ && method_.kind != Method::Kind::kBatch) {
    failure_ =
        Failure(kInvalidMessage, "the call has no readable request; send one of up to 4 MiB");
    Record(kInvalidMessage.name, opened_at_, "");
  }
  Advance(/*flush=*/false);
}

void Call::OnWritten(bool ok) {
  if (!ok) OnCancelled();
  const std::scoped_lock lock(mutex_);
  writing_since_ = kForever;
  written_.reset();
  Advance(/*flush=*/true);
}

void Call::OnFinished() {
  const std::scoped_lock lock(mutex_);
  writing_since_ = kForever;
  written_.reset();
  service_.Remove(shared_from_this());
}

void Call::Abandon(const Failure& failure) {
  std::deque<std::shared_ptr<Exchange>> abandoned;  // They are destroyed outside the lock.
  const std::scoped_lock lock(mutex_);
  if (writing_since_ != kForever) transport_.Abort();
  if (is_finished_ || caller_->cancelled.exchange(true)) return;
  if (!has_had_message_) Record(failure.reason().name, opened_at_, "");
  for (const auto& exchange : exchanges_) Record(failure.reason().name, exchange->arrived_at, "");
  abandoned.swap(exchanges_);
  replies_.clear();
  failure_ = failure;
  expects_messages_ = false;
  Advance(/*flush=*/true);
}

void Call::Flush() {
  const std::scoped_lock lock(mutex_);
  if (!replies_.empty()) Advance(/*flush=*/true);
}

bool Call::IsBusy() const {
  const std::scoped_lock lock(mutex_);
  return !exchanges_.empty() || !replies_.empty() || writing_since_ != kForever;
}

Call::Wait Call::WaitsFor(double now) const {
  // A client on a slow network needs a while for a large reply.
  constexpr double kSecondsToRead = 1;
  constexpr double kSecondsToSend = 0.004;
  const std::scoped_lock lock(mutex_);
  if (caller_->cancelled) return Wait::kNothing;
  if (now - writing_since_ > kSecondsToRead) return Wait::kReader;
  if (now - reading_since_ < kSecondsToSend) return Wait::kNothing;
  if (method_.kind != Method::Kind::kBatch) return Wait::kRequest;
  return exchanges_.empty() ? Wait::kBoardOfIdleBatch : Wait::kBoardOfBusyBatch;
}

// Starts the exchange's handler, or runs its next step, or in a job both.
void Call::Run(const std::shared_ptr<Exchange>& exchange, bool in_job) {
  std::optional<Failure> failure;
  try {
    if (caller_->cancelled) return;
    if (exchange->take_message) {
      exchange->step = method_.start(*exchange, std::exchange(exchange->take_message, nullptr)());
    }
    if (in_job && exchange->step && exchange->step()) exchange->step = nullptr;
  } catch (const std::exception&) {
    failure = CurrentFailure();
    exchange->step = nullptr;
  }
  if (in_job) exchange->EndAdmission();
  const std::scoped_lock lock(mutex_);
  if (caller_->cancelled) return;
  if (failure) {
    Fail(*exchange, *failure);
  } else if (exchange->reply) {
    exchange->state = exchange->step ? Exchange::State::kReplied : Exchange::State::kDone;
  } else {
    Submit(exchange);
  }
  Advance(/*flush=*/false);
}

void Call::Submit(const std::shared_ptr<Exchange>& exchange) {
  // A request that has begun to reply is never refused by the queue.
  const bool is_exempt = method_.where == Method::Start::kAlwaysInJob ||
                         exchange->state == Exchange::State::kAwaitingRoom;
  exchange->state = Exchange::State::kRunning;
  const bool is_small = exchange->message_bytes <= kMaxSmallMessage;
  if (!exchange->TryAdmit(exchange->message_bytes, 0, /*is_quick=*/is_small)) {
    return Fail(*exchange, NoMemoryNow());
  }
  const auto run = [self = shared_from_this(), exchange] { self->Run(exchange, /*in_job=*/true); };
  const Scheduler::Job job{&exchange->stopwatch(), run, exchange->expected_seconds, is_exempt};
  if (!service_.runtime.scheduler.Submit(caller_, job)) {
    Fail(*exchange, {kBusy, "the daemon's queue is full; try again shortly"});
  }
}

// In a batch a board fails alone, unless the daemon is shutting down. Any other call fails whole.
void Call::Fail(Exchange& exchange, const Failure& failure) {
  const Reason reason = failure.reason();
  if (reason.code == absl::StatusCode::kInternal) {
    spdlog::error("event=request_failed method={} cause={}", method_.name, Quoted(failure.what()));
  }
  exchange.state = Exchange::State::kDone;
  exchange.status = reason.name;
  exchange.log_details = " cause=" + Quoted(failure.what());
  exchange.take_message = nullptr;
  exchange.EndAdmission();
  if (method_.kind == Method::Kind::kBatch && reason.name != kShuttingDown.name) {
    v1::SolveBatchResponse response;
    Write(failure, *response.mutable_error());
    exchange.Reply(response);
  } else {
    failure_ = failure;
  }
}

// Does all that the call's state allows. Without `flush`, replies may be held back.
void Call::Advance(bool flush) {
  if (is_finished_) return;
  CollectReplies();
  const double now = service_.runtime.Now();
  const bool is_last = exchanges_.empty() && !expects_messages_;
  const bool holds_back =
      !flush && exchanges_.size() >= kRepliesPerWrite && replies_.size() < kRepliesPerWrite;
  if (writing_since_ == kForever && !holds_back) {
    std::optional<std::string> reply;
    if (!replies_.empty()) {
      reply = std::move(written_.emplace(std::move(replies_.front())).bytes);
      replies_.pop_front();
      queued_bytes_ -= reply->size();
      writing_since_ = now;
    }
    if (is_last && replies_.empty() && !(reply && failure_)) {
      is_finished_ = true;
      return transport_.Finish(std::move(reply), failure_ ? &*failure_ : nullptr);
    }
    if (reply) {
      // gRPC never completes a buffered write that carries the call's headers.
      transport_.Write(std::move(*reply), std::exchange(has_written_, true) && !replies_.empty());
    }
  }
  if (!HasRoom()) return;
  if (!exchanges_.empty() && exchanges_.front()->state == Exchange::State::kAwaitingRoom) {
    Submit(exchanges_.front());
    if (failure_) Advance(flush);
  } else if (expects_messages_ && reading_since_ == kForever) {
    reading_since_ = now;
    transport_.Read();
  }
}

// Moves finished replies to the write queue, and stops at the first unfinished request.
void Call::CollectReplies() {
  using enum Exchange::State;
  for (; !exchanges_.empty(); exchanges_.pop_front()) {
    Exchange& oldest = *exchanges_.front();
    if (oldest.state == kRunning) return;
    if (oldest.reply) {
      queued_bytes_ += replies_.emplace_back(std::move(*oldest.reply)).bytes.size();
      oldest.reply.reset();
    }
    if (oldest.state != kDone) {
      oldest.state = kAwaitingRoom;
      return;
    }
    queued_bytes_ -= oldest.ExpectedReplyBytes();
    Record(oldest.status, oldest.arrived_at, oldest.log_details);
  }
}

bool Call::HasRoom() const {
  const size_t queued = replies_.size() + exchanges_.size();
  return std::cmp_less(queued, service_.runtime.scheduler.threads()) ||
         (method_.kind != Method::Kind::kBatch && replies_.empty()) ||
         (queued < kMaxQueuedReplies && queued_bytes_ < kMaxQueuedBytes);
}

void Call::Record(const char* status, double arrived_at, const std::string& details) const {
  const double seconds = service_.runtime.Now() - arrived_at;
  if (spdlog::should_log(spdlog::level::debug)) {
    spdlog::debug("event=request method={} peer={} status={} seconds={:.6f}{}", method_.name,
                  Quoted(peer_), status, seconds, details);
  }
  if (service_.options.on_request) service_.options.on_request(method_.name, status, seconds);
  ++service_.requests;
}

}  // namespace puzzle::daemon
