// The daemon's housekeeping: what no request would otherwise look after.
#pragma once

#include <thread>

#include "daemon/service/service.h"

namespace puzzle::daemon {

// Runs a thread for as long as it lives. Keeps its reference.
class Monitor {
 public:
  // `resident_bytes` measures the process. `on_health` is told each second whether stalled engines
  // hold as many threads as there are.
  Monitor(Service& service, std::function<uint64_t()> resident_bytes,
          std::function<void(bool)> on_health);

 private:
  void Run(const std::stop_token& stop);
  bool ChargeUnreservedMemory();
  void ShedCalls(const std::vector<std::shared_ptr<Call>>& calls) const;

  Service& service_;
  const std::function<uint64_t()> resident_bytes_;
  const std::function<void(bool)> on_health_;
  BasicReservation<Budget&> unreserved_;
  std::jthread thread_;
};

}  // namespace puzzle::daemon
