// Chooses a beam's width, level by level, so that the beam finishes when its time runs out.
#pragma once

#include <cmath>

#include "engines/anytime/beam.h"

namespace puzzle::anytime {

struct BeamBudget {
  int max_width;
  double seconds;  // If this is infinite, every level has the full width.
  int threads;     // This is 1 or the host's number.
};

// Measures time by the host's clock, which stands still while the host pauses the search. Without
// a time limit it always reads 0. It is thread-safe.
class Timer {
 public:
  explicit Timer(Host host) : host_(host), start_(host.SecondsLeft()) {}

  double elapsed() const { return std::isinf(start_) ? 0 : start_ - host_.SecondsLeft(); }

 private:
  Host host_;
  double start_;
};

// It is not thread-safe. Its `seconds`, which may be infinite, run from its construction.
class WidthController {
 public:
  WidthController(Host host, double seconds, int min_width = 8)
      : timer_(host), seconds_(seconds), min_width_(min_width) {}

  // Returns whether the time had run out when Width last read the clock.
  bool late() const { return updated_at_ > seconds_; }

  // Returns the width for the next level of `beam`, which has about `levels` to go.
  int Width(const Beam& beam, double levels) {
    if (std::isinf(seconds_)) return beam.max_width();
    if (work_ >= kWorkPerUpdate) Update(std::max(levels, 1.0));
    const double width = std::min<double>(width_, beam.max_width());
    work_ += std::min<double>(beam.level().size(), width) + kWorkPerLevel;
    return static_cast<int>(width);
  }

 private:
  static constexpr double kInitialWidth = 256;
  static constexpr int kWorkPerUpdate = 1000;  // The unit of work is one expanded node.
  static constexpr int kWorkPerLevel = 2;      // Each level has this much overhead.
  static constexpr double kDecay = 10;         // Old measurements fade by e^10 over the whole time.

  // The speed is an exponential moving average, because other load on the machine comes and goes.
  void Update(double levels) {
    const double now = timer_.elapsed();
    const double kept = std::exp(-kDecay * (now - updated_at_) / std::max(seconds_, 1e-3));
    past_work_ = kept * past_work_ + std::exchange(work_, 0);
    past_seconds_ = kept * past_seconds_ + now - updated_at_ + 1e-9;
    updated_at_ = now;
    const double work_left = (seconds_ - now) * past_work_ / past_seconds_;
    width_ = std::max(work_left / levels - kWorkPerLevel, min_width_);
  }

  const Timer timer_;
  const double seconds_, min_width_;
  double width_ = kInitialWidth, work_ = 0, updated_at_ = 0, past_work_ = 0, past_seconds_ = 0;
};

}  // namespace puzzle::anytime
