// What all calls share: the operator's settings, the open calls, and the count of requests.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <condition_variable>
#include <stop_token>

#include "daemon/host/runtime.h"

namespace puzzle::daemon {

class Call;

struct ServiceOptions {
  double default_seconds = 10;    // The time limit of a request that names none.
  double max_seconds = kForever;  // The cap on every request's time limit.
  double idle_exit_seconds = 0;   // 0 for never.
  std::function<void()> stop;     // Begins the shutdown, and returns.
  // Is told of each request as it ends, with "OK" or the reason for its failure.
  std::function<void(const char* method, const char* status, double seconds)> on_request;
};

// Thread-safe. Destruction stops the runtime's jobs, which use it, and waits for them.
class Service {
 public:
  Service(Runtime& runtime, ServiceOptions options)
      : runtime(runtime), options(std::move(options)) {}
  ~Service() { runtime.scheduler.Close(); }

  void Add(std::shared_ptr<Call> call) {
    const std::scoped_lock lock(mutex_);
    calls_.insert(std::move(call));
    call_count_ = calls_.size();
    has_calls_.notify_all();
  }

  void Remove(const std::shared_ptr<Call>& call) {
    const std::scoped_lock lock(mutex_);
    calls_.erase(call);
    call_count_ = calls_.size();
    active_at_ = runtime.Now();
  }

  std::vector<std::shared_ptr<Call>> calls() const {
    const std::scoped_lock lock(mutex_);
    return {calls_.begin(), calls_.end()};
  }
  int call_count() const { return call_count_; }

  // The pause of a thread that has chores while calls are open: a few milliseconds. On an idle
  // daemon it lasts until a call opens or a stop is requested, or for a second at most.
  void Pause(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    std::this_thread::sleep_for(4ms);  // A client can send a few megabytes in this time.
    if (IdleSeconds() < 1) return;
    std::unique_lock lock(mutex_);
    has_calls_.wait_for(lock, stop, 1s, [&] { return !calls_.empty(); });
  }

  // For how long no call has been open.
  double IdleSeconds() const { return call_count_ > 0 ? 0 : runtime.Now() - active_at_; }

  Runtime& runtime;
  const ServiceOptions options;
  const double started_at = runtime.Now();
  std::atomic<bool> draining = false;  // If set, requests for work are refused.
  std::atomic<uint64_t> requests = 0;  // Those that have ended.

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any has_calls_;
  absl::flat_hash_set<std::shared_ptr<Call>> calls_;
  std::atomic<int> call_count_ = 0;
  std::atomic<double> active_at_ = started_at;
};

}  // namespace puzzle::daemon
