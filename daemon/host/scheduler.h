// Shares a fixed number of cores among callers.
//
// Each job has an OS thread of its own once it starts, but only the holders of `threads` permits
// run. A holder calls Yield often, and there loses its permit to any caller with a better claim:
//   1. one that is cancelled, or at its deadline, and so is about to finish;
//   2. else the one that holds the fewest permits;
//   3. else the one that has waited longest, where much recent work counts as having waited less.
// So a new request starts at the next Yield, long ones take turns, and none starves.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <vector>

#include "daemon/host/stopwatch.h"

namespace puzzle::daemon {

class Caller;

// Thread-safe.
class Scheduler {
 public:
  using Task = std::function<void(uint64_t index, int worker)>;

  struct Load {
    int running = 0;  // Jobs that have started and not ended.
    int queued = 0;
  };

  // `max_callers` bounds the callers that have jobs at any one time.
  Scheduler(int threads, int max_callers);
  // Stops, and waits for every job.
  ~Scheduler();

  // Queues `job`, which must not throw, and must keep `stopwatch` alive. A caller's jobs start in
  // order, at most `threads` at once. False if that would be one caller too many, unless it has
  // been admitted before.
  bool Submit(const std::shared_ptr<Caller>& caller, Stopwatch& stopwatch,
              std::function<void()> job);

  // From now on every job is urgent, and should end.
  void Stop() { stopping_ = true; }
  bool stopping() const { return stopping_; }

  int threads() const { return threads_; }
  Load load() const;

  // The rest is for jobs. On any other thread, each does its work with no scheduling.

  // Pauses this thread for as long as others have a better claim.
  void Yield(double now);
  // Runs `wait`, which must not throw, without a permit.
  void Block(const std::function<void()>& wait);
  // Runs `task` for each index below `count`, on this thread and free ones, until `stop` is set.
  void ParallelFor(uint64_t count, const std::atomic<bool>& stop, const Task& task);

 private:
  friend class Caller;

  struct Job {
    Stopwatch* stopwatch = nullptr;
    std::function<void()> run;
  };
  struct Loop;
  struct Worker;

  struct Account {
    std::deque<Job> queued;
    std::deque<Worker*> paused;
    std::vector<Loop*> loops;
    int started = 0;  // Jobs.
    int permits = 0;
    double used = 0;  // Seconds of recent work.
    double served_at = 0;
  };

  using Lock = std::unique_lock<std::mutex>;
  using Claim = std::tuple<bool, int, double>;  // The least is the best.

  void Work(Worker& worker);
  void Help(Worker& worker, Lock& lock);
  void Retire(Caller& caller);

  // These need the mutex.
  bool CanStart(const Caller& caller) const;
  static Loop* OpenLoop(const Account& account);
  Claim ClaimOf(const Caller& caller, double now) const;
  const std::shared_ptr<Caller>* BestWaiting(double now) const;
  void Dispatch();
  bool Start(const std::shared_ptr<Caller>& caller, double now);
  void Grant(Worker& worker, double now);
  void Release(Worker& worker, double now);
  void Reacquire(Worker& worker, Lock& lock);

  static thread_local Worker* current_;

  const int threads_;
  const size_t max_callers_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> contended_ = false;  // Whether anybody waits for a permit.
  std::atomic<bool> newcomer_ = false;   // Whether a waiter has come since claims were compared.

  mutable std::mutex mutex_;
  std::condition_variable drained_;
  int free_permits_;
  bool closed_ = false;
  std::vector<std::shared_ptr<Caller>> callers_;  // Those with jobs.
  std::vector<Worker*> idle_;
  std::list<Worker> workers_;
};

// One call, or one table build: the unit among which the scheduler is fair. Thread-safe.
class Caller {
 public:
  // `deadline` is on the clock of Now().
  explicit Caller(double deadline = kForever) : deadline_(deadline) {}

  // Exempts it from the bound on callers, as its first job does.
  void Admit() { admitted_ = true; }

  void Cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  double deadline() const { return deadline_; }

 private:
  friend class Scheduler;

  const double deadline_;
  std::atomic<bool> admitted_ = false;
  std::atomic<bool> cancelled_ = false;
  Scheduler::Account account_;
};

}  // namespace puzzle::daemon
