// One request's limits, and the time, nodes and memory that it has used, over all its searches.
#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "daemon/host/budget.h"
#include "daemon/host/scheduler.h"

namespace puzzle::daemon {

struct Runtime;

// What ended a search short of its target. The values are those of puzzle.proto's Limit.
enum class Limit { kNone, kTime, kNodes, kMemory, kShutdown, kEngine };

// An amount of searching.
struct Allowance {
  double seconds = kForever;
  double nodes = kForever;
};

struct Statistics {
  uint64_t nodes = 0;
  double search_seconds = 0;
  double wait_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t table_bytes = 0;
};

// Thread-safe, but its limits must not change while an engine runs. The runtime must outlive it.
class RequestContext {
 public:
  // Narrows the limits for one part of the work, and restores them on destruction.
  class Scope {
   public:
    Scope(RequestContext& context, Allowance allowance) : context_(context), outer_(context.end_) {
      context.Narrow(allowance);
    }
    Scope(const Scope&) = delete;
    ~Scope() { context_.end_ = outer_; }

   private:
    RequestContext& context_;
    const Allowance outer_;
  };

  // It starts with no limits but the caller's deadline.
  explicit RequestContext(Runtime& runtime,
                          std::shared_ptr<Caller> caller = std::make_shared<Caller>());

  Runtime& runtime() const { return runtime_; }
  const std::shared_ptr<Caller>& caller() const { return caller_; }
  Stopwatch& stopwatch() { return stopwatch_; }
  Statistics statistics() const;

  int threads;  // The most that an engine may use. It starts as all.

  // Allows at most this much more searching, counted from now.
  void Narrow(Allowance allowance);
  void LimitWorkingMemory(uint64_t bytes) { max_working_bytes_ = bytes; }

  // What the limits and the deadline leave.
  Allowance Left() const;
  // The limit that has been reached, if any. A cancelled call counts as out of time.
  Limit Reached() const;

  // Counts nodes, lets other callers take their turn, and returns whether no limit is reached.
  bool Poll(uint64_t nodes = 0);
  // Lets other callers take their turn, in work that no limit ends. Throws Failure if the call has
  // been cancelled.
  void Yield();
  // Waits, with its thread's permit handed back, until `done`. Returns false at a limit instead.
  bool WaitUntil(absl::FunctionRef<bool()> done);

  // Working memory, as engines reserve it. The request's own limit applies.
  bool Reserve(uint64_t bytes);
  void Release(uint64_t bytes);

  // Sets memory aside before work starts: for the copies that the daemon makes of a message or a
  // solution of `message_bytes`, and for the first `working_bytes` of working memory. Neither ever
  // shrinks before EndAdmission. Returns false if the budget has too little.
  bool TryAdmit(uint64_t message_bytes, uint64_t working_bytes, bool is_quick);
  // The same, but waits for the memory. Returns false at a limit. Throws Failure if the memory
  // seems to be held for good, as by replies that nobody reads or by endless searches.
  bool Admit(uint64_t message_bytes, uint64_t working_bytes = 0, bool is_quick = false);
  void EndAdmission();

  // Records the size of the tables that one call into an engine holds.
  void NoteTables(uint64_t bytes);

 private:
  // What it needs of the budget, in bytes.
  struct Memory {
    uint64_t messages = 0;
    uint64_t min_working = 0;
    uint64_t working = 0;
  };

  Allowance LeftAt(double now) const;
  Limit ReachedAt(double now) const;
  uint64_t Total(const Memory& memory) const;
  bool TryHold(const Memory& memory, Priority if_large);  // Needs the mutex.

  Runtime& runtime_;
  const std::shared_ptr<Caller> caller_;
  const double created_at_;
  Stopwatch stopwatch_;
  std::atomic<uint64_t> nodes_ = 0;
  Allowance end_;  // The readings of the stopwatch and of the node count at which searching ends.
  uint64_t max_working_bytes_ = UINT64_MAX;

  mutable std::mutex mutex_;  // Guards the rest.
  Memory memory_;
  BasicReservation<Budget&> reservation_;
  BasicReservation<Budget&> admission_;  // Its part of Runtime::large_admissions, if it is large.
  bool is_quick_ = false;
  uint64_t peak_working_bytes_ = 0;
  uint64_t table_bytes_ = 0;
};

}  // namespace puzzle::daemon
