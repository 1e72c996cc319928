// The one memory budget that all searches and tables draw on.
#pragma once

#include <atomic>
#include <cstdint>

namespace puzzle::daemon {

// Thread-safe.
class Budget {
 public:
  explicit Budget(uint64_t limit) : limit_(limit) {}

  // Takes `bytes` for a holder that will then have `holding` in all, and returns 0; or takes
  // nothing, and returns how many bytes are lacking. The last sixteenth of the budget is only for
  // small holders, so that no large search or table can lock everybody out.
  uint64_t Take(uint64_t bytes, uint64_t holding);
  void Give(uint64_t bytes) { used_ -= bytes; }

  uint64_t limit() const { return limit_; }
  uint64_t used() const { return used_; }

 private:
  const uint64_t limit_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace puzzle::daemon
