#include "daemon/host/budget.h"

namespace puzzle::daemon {

uint64_t Budget::Take(uint64_t bytes, uint64_t holding) {
  if (bytes > limit_) return bytes;
  const uint64_t ceiling = holding <= limit_ / 64 ? limit_ : limit_ - limit_ / 16;
  uint64_t used = used_;
  do {
    if (used + bytes > ceiling) return used + bytes - ceiling;
  } while (!used_.compare_exchange_weak(used, used + bytes));
  return 0;
}

}  // namespace puzzle::daemon
