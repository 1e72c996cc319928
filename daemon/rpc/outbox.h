// The sending half of a streaming call: replies leave in order, whenever they become ready.
#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "daemon/rpc/front_desk.h"

namespace puzzle::daemon {

// Reactor is gRPC's ServerWriteReactor or ServerBidiReactor. A subclass opens a slot for each reply
// when there is room for one, so a reader who stalls holds a bounded queue and no thread. It lives
// until gRPC is done with it and its last job has ended. Thread-safe.
template <typename Reactor, typename Response>
class Outbox : public Reactor, public std::enable_shared_from_this<Outbox<Reactor, Response>> {
 public:
  // Starts the call, and returns the reactor for gRPC.
  Reactor* Open() {
    self_ = this->shared_from_this();
    counted_ = desk_.traffic.OpenStream(desk_.max_streams);
    if (counted_) {
      Proceed();
    } else {
      Close(ToStatus(Failure(kBusy, "the daemon has too many open streams; try again shortly")));
    }
    return this;
  }

 protected:
  struct Slot {
    size_t bytes = 0;                     // The most that its reply may need.
    std::optional<Response> reply;        // Once it is ready.
    std::function<void(Response&)> news;  // Sent while it is the oldest, and is not.
  };
  using SlotPtr = std::shared_ptr<Slot>;

  Outbox(const FrontDesk& desk, const grpc::CallbackServerContext& context)
      : desk_(desk), caller_(CallerOf(context)), peer_(PeerOf(context)) {}

  // There is room for another slot. Comes once at the start, and once for each later Proceed.
  virtual void OnRoom() = 0;

  // Asks for OnRoom, now or when there is room.
  void Proceed() {
    std::unique_lock lock(mutex_);
    wants_room_ = true;
    OfferRoom(lock);
  }

  SlotPtr AddSlot(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    bytes_ += bytes;
    return slots_.emplace_back(std::make_shared<Slot>(Slot{bytes}));
  }

  void Fill(Slot& slot, Response reply) {
    const std::scoped_lock lock(mutex_);
    slot.reply = std::move(reply);
    if (writing_ || slots_.size() < kCrowd) return Send();
    // A write wakes threads at both ends, which is dear beside a quick board. So with many more
    // replies to come, they gather for a moment and share one.
    if (std::exchange(lingering_, true)) return;
    alarm_.emplace().Set(std::chrono::system_clock::now() + kLinger,
                         [weak = this->weak_from_this()](bool /*fired*/) {
                           const auto self = weak.lock();
                           if (!self) return;
                           const std::scoped_lock lock(self->mutex_);
                           self->lingering_ = false;
                           self->Send();
                         });
  }

  Notify<Response> NotifierFor(Slot& slot) {
    return [this, &slot](std::function<void(Response&)> news) {
      const std::scoped_lock lock(mutex_);
      slot.news = std::move(news);
      Send();
    };
  }

  // Ends the call once every slot has been sent, except `abandoned`, which never will be filled.
  void Close(grpc::Status status, const SlotPtr& abandoned = nullptr) {
    const std::scoped_lock lock(mutex_);
    std::erase(slots_, abandoned);
    if (!status_) status_ = std::move(status);
    Send();
  }

  // Runs `start`, which starts an operation of gRPC's, unless the call has ended.
  template <typename Start>
  void UnlessFinished(const Start& start) {
    const std::scoped_lock lock(mutex_);
    if (!finished_) start();
  }

  const FrontDesk& desk_;
  const std::shared_ptr<Caller> caller_;
  const std::string peer_;

 private:
  // Enough to keep every core fed with quick boards while a slow one holds up the line.
  static constexpr size_t kMaxSlots = 256;
  static constexpr size_t kMaxBytes = 256 << 10;
  static constexpr size_t kCrowd = 32;
  static constexpr std::chrono::milliseconds kLinger{3};

  void OfferRoom(std::unique_lock<std::mutex>& lock) {
    const size_t threads = desk_.resources.scheduler.threads();
    const bool has_room =
        slots_.size() < threads || (slots_.size() < kMaxSlots && bytes_ < kMaxBytes);
    if (!wants_room_ || !has_room || status_ || caller_->cancelled()) return;
    wants_room_ = false;
    lock.unlock();
    OnRoom();
  }

  // Needs the mutex.
  void Send() {
    if (writing_ || finished_) return;
    if (caller_->cancelled() || (slots_.empty() && status_)) {
      finished_ = true;
      return this->Finish(caller_->cancelled() ? grpc::Status::CANCELLED : *status_);
    }
    if (slots_.empty()) return;
    Slot& oldest = *slots_.front();
    grpc::WriteOptions options;
    if (oldest.reply) {
      sending_ = std::move(*oldest.reply);
      bytes_ -= oldest.bytes;
      slots_.pop_front();
      // gRPC never completes a buffered write that carries the call's headers.
      if (has_written_ && !slots_.empty() && slots_.front()->reply) options.set_buffer_hint();
    } else if (oldest.news) {
      sending_.Clear();
      std::exchange(oldest.news, nullptr)(sending_);
    } else {
      return;
    }
    writing_ = has_written_ = true;
    this->StartWrite(&sending_, options);
  }

  void OnWriteDone(bool ok) override {
    if (!ok) caller_->Cancel();
    std::unique_lock lock(mutex_);
    writing_ = false;
    Send();
    OfferRoom(lock);
  }

  void OnCancel() override {
    caller_->Cancel();
    const std::scoped_lock lock(mutex_);
    Send();
  }

  void OnDone() override {
    if (counted_) desk_.traffic.CloseStream();
    const auto last = std::move(self_);
  }

  std::shared_ptr<Outbox> self_;
  bool counted_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::deque<SlotPtr> slots_;
  size_t bytes_ = 0;
  Response sending_;
  std::optional<grpc::Status> status_;
  std::optional<grpc::Alarm> alarm_;
  bool lingering_ = false;
  bool wants_room_ = false;
  bool writing_ = false;
  bool has_written_ = false;
  bool finished_ = false;
};

}  // namespace puzzle::daemon
