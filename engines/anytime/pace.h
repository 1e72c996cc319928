// Chooses a beam's width, level by level, so that it ends when its time does.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "engines/anytime/beam.h"

namespace puzzle {

// What a search may spend.
struct Allowance {
  int width;       // At most.
  double seconds;  // If infinite, every level has the full width.
  int threads;     // 1, or the host's.
};

// Not thread-safe. Its time, which may be infinite, runs from its construction.
class Pace {
 public:
  explicit Pace(double seconds) : seconds_(seconds) {}

  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  // Whether the time had run out when Width last read the clock.
  bool late() const { return looked_at_ > seconds_; }

  // The width for the next step of `beam`, which has about `levels` to go.
  int Width(const Beam& beam, double levels) {
    if (std::isinf(seconds_)) return beam.max_width();
    if (work_ >= kWorkPerLook) Look(std::max(levels, 1.0));
    const double width = std::min<double>(width_, beam.max_width());
    work_ += std::min<double>(beam.level().size(), width) + kWorkPerLevel;
    return static_cast<int>(width);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kMinWidth = 8;
  static constexpr int kWorkPerLook = 1000;  // In nodes, as all work is.
  static constexpr int kWorkPerLevel = 2;

  void Look(double levels) {
    // The recent past counts most: other work on the machine comes and goes.
    const double now = elapsed();
    const double kept = std::exp(-10 * (now - looked_at_) / std::max(seconds_, 1e-3));
    past_work_ = kept * past_work_ + std::exchange(work_, 0);
    past_seconds_ = kept * past_seconds_ + now - looked_at_ + 1e-9;
    looked_at_ = now;
    const double work_left = (seconds_ - now) * past_work_ / past_seconds_;
    width_ = std::max(work_left / levels - kWorkPerLevel, kMinWidth);
  }

  const double seconds_;
  const Clock::time_point start_ = Clock::now();
  double width_ = 256;
  double work_ = 0, looked_at_ = 0, past_work_ = 0, past_seconds_ = 0;
};

}  // namespace puzzle
