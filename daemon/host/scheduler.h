// Shares a fixed number of cores among callers.
//
// Each job has a thread of its own once it starts, but only the holders of `threads` permits run. A
// holder calls Yield often, and there loses its permit to any caller with a better claim (see
// fairness.h). So a new request starts at the next Yield, long ones take turns, and none starves.
#pragma once

#include <absl/functional/function_ref.h>

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "daemon/host/clock.h"
#include "daemon/host/fairness.h"

namespace puzzle::daemon {

struct Caller;

// Thread-safe.
class Scheduler {
 public:
  using Task = absl::FunctionRef<void(uint64_t index, int worker)>;

  struct Job {
    Stopwatch* stopwatch = nullptr;  // It runs while the job does. `run` must keep it alive.
    std::function<void()> run;       // It must not throw.
    // Its caller is ranked as if it had just done this much work, so that quick jobs go first.
    double expected_seconds = kUnknownSeconds;
    bool is_exempt = false;  // If so, it is taken even past the bound on callers.
  };

  struct Load {
    int running = 0;  // Jobs that have started and not ended.
    int queued = 0;
    int stalled = 0;  // Threads that FindStalled has found.
  };

  // `max_callers` bounds the callers that have jobs at any one time. Their work is measured by
  // `work_clock`, so that they are not charged for the time that other processes take.
  Scheduler(int threads, int max_callers, Clock clock = SteadyClock,
            Clock work_clock = ThreadClock);
  ~Scheduler();

  // Queues `job`. A caller's jobs start in order, at most `threads` at once. Returns false if the
  // caller is one too many.
  bool Submit(const std::shared_ptr<Caller>& caller, Job job);

  // From now on every job is urgent, and should end.
  void Stop() { stopping_ = true; }
  // Stops, refuses further jobs, and waits for those that there are.
  void Close();

  // Call it about once a second. Finds the threads that have not yielded since the last call, logs
  // them, and issues a spare permit for each, so that other work goes on.
  void FindStalled();

  double Now() const { return clock_(); }
  int threads() const { return threads_; }
  bool stopping() const { return stopping_; }
  bool idle() const { return free_permits_ >= threads_; }  // Whether no job is using a core.
  int callers() const { return caller_count_; }            // Those that have jobs.
  Load load() const;

  // The rest is for jobs. On any other thread, each does its work with no scheduling.

  // Pauses this thread while others have a better claim. Returns true if it may have paused.
  bool Yield(double now);
  // Runs `wait` without a permit.
  void Block(absl::FunctionRef<void()> wait);
  // Runs `task` for each index below `count`, on up to `threads` threads, until `stop` is set.
  void ParallelFor(uint64_t count, int threads, const std::atomic<bool>& stop, Task task);
  // Names the engine that this thread runs, for the log. The text must last as long as the job.
  static void SetEngineName(const char* name);

 private:
  friend struct Caller;
  struct Loop;
  struct Worker;
  using Lock = std::unique_lock<std::mutex>;

  // A caller's jobs, and the service that it has had.
  struct Account {
    std::list<Job> queued;
    std::list<Worker*> paused;
    std::vector<Loop*> loops;
    int started_jobs = 0;
    int permits = 0;
    double expected_seconds = 0;
    double recent_seconds = 0;  // Of work, up to kLongSeconds.
    double served_at = 0;
  };

  void Work(Worker& worker);

  // These need the mutex.
  void Help(Worker& worker, Lock& lock);
  void Retire(Worker& worker);
  bool CanStartJob(const Account& account) const;
  static Loop* LoopToHelp(const Account& account);
  const std::shared_ptr<Caller>* BestWaiting(double now) const;
  void Dispatch();
  bool Serve(const std::shared_ptr<Caller>& caller, double now);
  void Grant(Worker& worker, double now);
  void StartSlice(Worker& worker) const;
  void Revoke(Worker& worker);
  void AwaitPermit(Worker& worker, Lock& lock);

  static thread_local Worker* current_;

  const int threads_;
  const size_t max_callers_;
  const Clock clock_;
  const Clock work_clock_;
  const int worker_niceness_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> contended_ = false;  // Whether anybody waits for a permit.
  std::atomic<bool> newcomer_ = false;   // Whether a waiter has come since claims were compared.
  std::atomic<int> free_permits_;
  std::atomic<int> caller_count_ = 0;

  mutable std::mutex mutex_;  // Guards the rest, and the callers' accounts.
  std::condition_variable drained_;
  bool closed_ = false;
  std::vector<std::shared_ptr<Caller>> callers_;  // Those with jobs.
  std::vector<Worker*> idle_workers_;
  std::list<Worker> workers_;
  std::thread retired_;  // The last worker to have left. The next one joins it.
};

// One call, or the table builds that it starts: the unit among which the scheduler is fair.
// Thread-safe.
struct Caller {
  explicit Caller(double deadline = kForever) : deadline(deadline) {}

  const double deadline;  // On the scheduler's clock.
  std::atomic<bool> cancelled = false;

 private:
  friend class Scheduler;
  Scheduler::Account account;
};

}  // namespace puzzle::daemon
