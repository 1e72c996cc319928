// The one memory budget, which requests, replies, searches and tables all draw on.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "engines/api/memory.h"

namespace puzzle::daemon {

// How many sixteenths of the budget a reservation may fill. The last ones are kept back, so that
// large searches cannot keep others from starting, and slow ones cannot keep out the quick.
enum class Priority {
  kLarge = 14,      // A table, or a search that holds much already.
  kSmall = 15,      // A request that is about to start, or holds little.
  kQuick = 16,      // A request that holds little and is expected to end at once.
  kOverdraft = 32,  // Past the limit: memory in use already, whose refusal would save nothing.
};

// Hold its memory through a BasicReservation<Budget&>. Thread-safe.
class Budget {
 public:
  // `evict` is asked to release the bytes that a reservation lacks.
  Budget(uint64_t limit, std::function<void(uint64_t bytes)> evict)
      : limit_(limit), evict_(std::move(evict)) {}

  bool Reserve(uint64_t bytes, Priority priority = Priority::kLarge) {
    if (TryReserve(bytes, priority)) return true;
    if (bytes > limit_) return false;
    evict_(Shortfall(bytes, priority));
    return TryReserve(bytes, priority);
  }

  void Release(uint64_t bytes) { used_ -= bytes; }

  // The bytes that must be released before such a reservation succeeds.
  uint64_t Shortfall(uint64_t bytes, Priority priority) const {
    return std::max(used_ + bytes, Ceiling(priority)) - Ceiling(priority);
  }

  uint64_t limit() const { return limit_; }
  uint64_t used() const { return used_; }

 private:
  uint64_t Ceiling(Priority priority) const { return limit_ * static_cast<int>(priority) / 16; }

  bool TryReserve(uint64_t bytes, Priority priority) {
    uint64_t used = used_;
    do {
      if (bytes > limit_ || used + bytes > Ceiling(priority)) return false;
    } while (!used_.compare_exchange_weak(used, used + bytes));
    return true;
  }

  const uint64_t limit_;
  const std::function<void(uint64_t)> evict_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace puzzle::daemon
