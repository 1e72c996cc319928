// Time, in seconds. They are doubles, as in the plugin ABI, so that "no limit" is plain infinity.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <functional>
#include <limits>

namespace puzzle::daemon {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

// Returns a time that never goes back. It must be thread-safe. Tests give the host their own.
using Clock = std::function<double()>;

inline double SteadyClock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The processor time that the calling thread has used.
inline double ThreadClock() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

// Measures a request's search time: it runs while at least one thread works for the request. Calls
// of Start and Stop must not overlap each other, but any thread may read.
class Stopwatch {
 public:
  void Start(double now) {
    if (threads_++ > 0) return;
    seconds_stopped_ = seconds_stopped_ + (now - stopped_at_);
    stopped_at_ = kForever;
  }

  void Stop(double now) {
    if (--threads_ == 0) stopped_at_ = now;
  }

  double Seconds(double now) const {
    const double until = std::min<double>(now, stopped_at_);
    return std::max(0.0, until - seconds_stopped_);
  }

 private:
  int threads_ = 0;
  std::atomic<double> stopped_at_ = 0;  // Infinite while it runs.
  std::atomic<double> seconds_stopped_ = 0;
};

}  // namespace puzzle::daemon
