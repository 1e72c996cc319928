#include "daemon/service/monitor.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include <map>

#include "daemon/service/call.h"

namespace puzzle::daemon {
namespace {

constexpr double kUpkeepSeconds = 1;
// What the program, its libraries and its threads may take beside the budget. It is well under the
// 64 MiB that the daemon promises, to leave room for what arrives before the next tick.
constexpr uint64_t kBaseBytes = 36 << 20;
// Memory that nothing has reserved may take this fraction of the budget.
constexpr uint64_t kUnreservedDivisor = 4;

}  // namespace

Monitor::Monitor(Service& service, std::function<uint64_t()> resident_bytes,
                 std::function<void(bool)> on_health)
    : service_(service),
      resident_bytes_(std::move(resident_bytes)),
      on_health_(std::move(on_health)),
      unreserved_(service.runtime.budget),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Monitor::Run(const std::stop_token& stop) {
  Runtime& runtime = service_.runtime;
  for (double upkeep_at = 0; !stop.stop_requested(); service_.Pause(stop)) {
    const auto calls = service_.calls();
    for (const auto& call : calls) call->Flush();
    if (!ChargeUnreservedMemory()) {
      malloc_trim(0);
      if (!ChargeUnreservedMemory()) ShedCalls(calls);
    }
    if (runtime.Now() < upkeep_at) continue;
    upkeep_at = runtime.Now() + kUpkeepSeconds;
    malloc_trim(0);
    runtime.tables.RecordUse();
    runtime.scheduler.FindStalled();
    on_health_(runtime.scheduler.load().stalled >= runtime.scheduler.threads());
  }
}

// gRPC buffers each message whole before it tells its size, so that memory cannot be reserved in
// advance. Instead, whatever is resident beyond the reservations is charged to the budget here.
// Returns false if the budget cannot bear it.
bool Monitor::ChargeUnreservedMemory() {
  const Budget& budget = service_.runtime.budget;
  const uint64_t accounted = kBaseBytes + budget.used() - unreserved_.bytes();
  const uint64_t excess = std::max(resident_bytes_(), accounted) - accounted;
  const uint64_t share = budget.limit() / kUnreservedDivisor;
  return unreserved_.TryResize(std::min(excess, share), Priority::kSmall) && excess <= share;
}

// Ends half of the calls whose clients keep buffers waiting, of the kind that is cheapest to end.
// The newest go first, so that the oldest can finish.
void Monitor::ShedCalls(const std::vector<std::shared_ptr<Call>>& calls) const {
  const double now = service_.runtime.Now();
  std::map<Call::Wait, std::multimap<double, Call*, std::greater<>>> by_wait;
  for (const auto& call : calls)
    by_wait[call->WaitsFor(now)].emplace(call->opened_at(), call.get());
  by_wait.erase(Call::Wait::kNothing);
  if (by_wait.empty()) return;
  const auto& waiting = by_wait.begin()->second;
  const size_t count = (waiting.size() + 1) / 2;
  spdlog::warn("event=calls_refused count={} cause=\"no memory for buffers\"", count);
  std::for_each_n(waiting.begin(), count,
                  [](auto& entry) { entry.second->Abandon(NoMemoryNow()); });
}

}  // namespace puzzle::daemon
