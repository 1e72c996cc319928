#include "daemon/host/request_context.h"

#include <algorithm>
#include <thread>

#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {
namespace {

// A solution exists at most as moves, as letters, as a serialised reply and as gRPC's copy of that.
// A request passes through as many forms.
constexpr uint64_t kCopies = 4;
// A request that holds at most this fraction of the budget is small.
constexpr uint64_t kSmallDivisor = 64;
// Once a request has waited this long for memory, it evicts tables that have been unused as long.
constexpr double kSecondsToEvict = 0.5;
// It is refused once the daemon has been idle for this long, since no work will then free memory.
constexpr double kIdleSecondsToRefuse = 2;
// It is also refused if no waiting request has been admitted for this long, since the work that
// holds the memory may be endless.
constexpr double kStuckSecondsToRefuse = 60;
// A wait looks again after an eighth of its length so far, within these bounds.
constexpr double kMinSleepSeconds = 0.0005;
constexpr double kMaxSleepSeconds = 0.02;

}  // namespace

RequestContext::RequestContext(Runtime& runtime, std::shared_ptr<Caller> caller)
    : threads(runtime.scheduler.threads()),
      runtime_(runtime),
      caller_(std::move(caller)),
      created_at_(runtime.Now()),
      reservation_(runtime.budget),
      admission_(runtime.large_admissions) {}

Statistics RequestContext::statistics() const {
  const double now = runtime_.Now();
  const double searched = stopwatch_.Seconds(now);
  const std::scoped_lock lock(mutex_);
  return {nodes_, searched, std::max(0.0, now - created_at_ - searched), peak_working_bytes_,
          table_bytes_};
}

void RequestContext::Narrow(Allowance allowance) {
  end_.seconds = std::min(end_.seconds, stopwatch_.Seconds(runtime_.Now()) + allowance.seconds);
  end_.nodes = std::min(end_.nodes, nodes_ + allowance.nodes);
}

Allowance RequestContext::Left() const { return LeftAt(runtime_.Now()); }
Limit RequestContext::Reached() const { return ReachedAt(runtime_.Now()); }

Allowance RequestContext::LeftAt(double now) const {
  const double seconds = std::min(end_.seconds - stopwatch_.Seconds(now), caller_->deadline - now);
  return {std::max(0.0, seconds), std::max(0.0, end_.nodes - nodes_)};
}

Limit RequestContext::ReachedAt(double now) const {
  if (runtime_.scheduler.stopping()) return Limit::kShutdown;
  const Allowance left = LeftAt(now);
  if (caller_->cancelled || left.seconds == 0) return Limit::kTime;
  return left.nodes == 0 ? Limit::kNodes : Limit::kNone;
}

bool RequestContext::Poll(uint64_t nodes) {
  nodes_ += nodes;
  runtime_.nodes += nodes;
  const double now = runtime_.Now();
  if (ReachedAt(now) != Limit::kNone) return false;
  return !runtime_.scheduler.Yield(now) || Reached() == Limit::kNone;
}

void RequestContext::Yield() {
  runtime_.scheduler.Yield(runtime_.Now());
  if (caller_->cancelled) throw Failure(kCancelled, "the call was cancelled");
}

bool RequestContext::WaitUntil(absl::FunctionRef<bool()> done) {
  bool is_done = done();
  if (is_done) return true;
  runtime_.scheduler.Block([&] {
    for (double waited = 0; !is_done && Reached() == Limit::kNone; is_done = done()) {
      const double sleep = std::clamp(std::min(waited / 8, caller_->deadline - runtime_.Now()),
                                      kMinSleepSeconds, kMaxSleepSeconds);
      std::this_thread::sleep_for(std::chrono::duration<double>(sleep));
      waited += sleep;
    }
  });
  return is_done;
}

bool RequestContext::Reserve(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > std::min(max_working_bytes_, runtime_.budget.limit()) - memory_.working) return false;
  return TryHold({memory_.messages, memory_.min_working, memory_.working + bytes},
                 Priority::kLarge);
}

void RequestContext::Release(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  TryHold({memory_.messages, memory_.min_working, memory_.working - bytes}, Priority::kLarge);
}

bool RequestContext::TryAdmit(uint64_t message_bytes, uint64_t working_bytes, bool is_quick) {
  const std::scoped_lock lock(mutex_);
  is_quick_ = is_quick;
  return TryHold({std::max(memory_.messages, kCopies * message_bytes),
                  std::max(memory_.min_working, working_bytes), memory_.working},
                 Priority::kSmall);
}

bool RequestContext::Admit(uint64_t message_bytes, uint64_t working_bytes, bool is_quick) {
  const auto try_admit = [&] { return TryAdmit(message_bytes, working_bytes, is_quick); };
  if (try_admit()) return true;
  bool is_admitted = false;
  double idle_seconds = 0;
  const double since = runtime_.Now();
  double looked_at = since;
  const bool has_ended = WaitUntil([&] {
    const double now = runtime_.Now();
    if (runtime_.scheduler.idle()) idle_seconds += now - looked_at;
    looked_at = now;
    if (now > since + kSecondsToEvict) {
      const uint64_t bytes = Total({kCopies * message_bytes, working_bytes});
      runtime_.tables.Evict(runtime_.budget.Shortfall(bytes, Priority::kSmall), kSecondsToEvict);
    }
    is_admitted = try_admit();
    if (is_admitted) runtime_.waiter_admitted_at = now;
    const double stuck_seconds = now - std::max<double>(since, runtime_.waiter_admitted_at);
    return is_admitted || idle_seconds > kIdleSecondsToRefuse ||
           stuck_seconds > kStuckSecondsToRefuse;
  });
  if (has_ended && !is_admitted) throw NoMemoryNow();
  return is_admitted;
}

void RequestContext::EndAdmission() {
  const std::scoped_lock lock(mutex_);
  TryHold({.working = memory_.working}, Priority::kLarge);
}

void RequestContext::NoteTables(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  table_bytes_ = std::max(table_bytes_, bytes);
}

// What is set aside in advance is a worst case, which may exceed a small budget. So it is capped,
// and such a request runs alone instead of never.
uint64_t RequestContext::Total(const Memory& memory) const {
  const uint64_t worst_case = memory.messages + std::max(memory.min_working, memory.working);
  return std::max(memory.working, std::min(worst_case, runtime_.large_admissions.limit()));
}

bool RequestContext::TryHold(const Memory& memory, Priority if_large) {
  const uint64_t small = runtime_.budget.limit() / kSmallDivisor;
  const uint64_t admitted = Total({memory.messages, memory.min_working});
  const uint64_t admitted_before = admission_.bytes();
  // Those that are in may grow past the share. Otherwise they could all wait for each other.
  const Priority in_share = admitted_before > 0 ? Priority::kOverdraft : Priority::kQuick;
  if (!admission_.TryResize(admitted > small ? admitted : 0, in_share)) return false;
  const uint64_t bytes = Total(memory);
  const Priority if_small = is_quick_ ? Priority::kQuick : Priority::kSmall;
  if (!reservation_.TryResize(bytes, bytes > small ? if_large : if_small)) {
    admission_.TryResize(admitted_before, Priority::kOverdraft);
    return false;
  }
  memory_ = memory;
  peak_working_bytes_ = std::max(peak_working_bytes_, memory.working);
  return true;
}

}  // namespace puzzle::daemon
