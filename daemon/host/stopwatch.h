// The time that a request has spent searching.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>

namespace puzzle::daemon {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

// Seconds on a steady clock. Doubles, so that "no limit" is plain infinity.
inline double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Runs while at least one thread works for the request. Calls of Start and Stop must not overlap
// each other; any thread may read.
class Stopwatch {
 public:
  void Start(double now) {
    if (threads_++ == 0) reading_ = reading_ - now;
  }

  void Stop(double now) {
    if (--threads_ == 0) reading_ = std::max(0.0, reading_ + now);
  }

  double Seconds(double now = Now()) const {
    const double reading = reading_;
    return reading < 0 ? std::max(0.0, reading + now) : reading;
  }

 private:
  int threads_ = 0;
  // While stopped, the seconds counted. While running, those less the time, which is negative.
  std::atomic<double> reading_ = 0;
};

}  // namespace puzzle::daemon
