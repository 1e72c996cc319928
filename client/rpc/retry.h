// The CLI's one policy for calling a server again.
#pragma once

#include "client/rpc/server.h"

namespace puzzle::cli {

using Clock = std::chrono::steady_clock;

// Follows the attempts on one server. Not thread-safe.
class Retry {
 public:
  explicit Retry(Server& server) : server_(server) {}

  // Begins an attempt, and returns its channel. Throws as Server::Channel does.
  std::shared_ptr<grpc::Channel> Begin() {
    channel_ = server_.Channel(/*again=*/is_repeat_);
    is_repeat_ = true;
    has_succeeded_ = false;
    began_at_ = Clock::now();
    return channel_;
  }

  // Call it when the server has done useful work.
  void Succeed() {
    failures_ = 0;
    has_succeeded_ = true;
  }

  // Ends an attempt that failed. Returns whether another is worthwhile, after pause().
  bool Fail(const grpc::Status& status) {
    const Clock::time_point now = Clock::now();
    if (failures_++ == 0) failing_since_ = now;
    const bool is_reached = has_succeeded_ || IsFromDaemon(status) ||
                            channel_->GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE;
    was_ever_reached_ |= is_reached || server_.is_private;
    message_ = server_.Describe(status, is_reached);
    // A proxy that loses its server resets the call: CANCELLED, INTERNAL or UNKNOWN.
    const grpc::StatusCode code = status.error_code();
    const bool is_transient =
        code == grpc::UNAVAILABLE ||
        (!IsFromDaemon(status) &&
         (code == grpc::CANCELLED || code == grpc::INTERNAL || code == grpc::UNKNOWN));
    // A private daemon that is frozen is replaced, which takes one more attempt.
    const bool is_frozen = !is_reached && now - began_at_ > kConnectTimeout / 2 &&
                           (!server_.is_private || failures_ > 1);
    return is_transient && was_ever_reached_ && !is_frozen && now - failing_since_ < kPatience;
  }

  // It doubles with each failure, from 25 ms to 800.
  Clock::duration pause() const {
    return std::chrono::milliseconds(25) * (1 << std::clamp(failures_ - 1, 0, 5));
  }
  const std::string& message() const { return message_; }  // About the last failure.

 private:
  // Enough for a daemon to use its grace period, exit, and be started again.
  static constexpr std::chrono::seconds kPatience{12};

  Server& server_;
  std::shared_ptr<grpc::Channel> channel_;
  Clock::time_point began_at_;
  Clock::time_point failing_since_;
  int failures_ = 0;
  bool is_repeat_ = false;
  bool has_succeeded_ = false;  // In this attempt.
  bool was_ever_reached_ = false;
  std::string message_;
};

// The status of a call whose answer was cut short, because its daemon is shutting down.
inline grpc::Status CutShort() { return {grpc::UNAVAILABLE, "the daemon stopped"}; }

}  // namespace puzzle::cli
