#include "daemon/host/scheduler.h"

#include <absl/cleanup/cleanup.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <numeric>
#include <utility>

namespace puzzle::daemon {
namespace {

// Workers are this much nicer than the process, so that the RPC threads get through at once.
constexpr int kWorkerNiceness = 5;
constexpr std::chrono::seconds kWorkerIdleTime{5};

}  // namespace

// One call of ParallelFor. Its owner works on it, and so do helpers on permits that are spare.
struct Scheduler::Loop {
  const uint64_t count;
  const std::atomic<bool>& stop;
  const Task task;
  Worker& owner;
  std::atomic<uint64_t> next = 0;
  std::vector<int> free_numbers;  // The worker numbers that no helper has.
  int helpers = 0;

  // Returns false if no task was left.
  bool RunTask(int worker_number) {
    const uint64_t index = next++;
    if (index >= count || stop) return false;
    task(index, worker_number);
    return true;
  }
};

struct Scheduler::Worker {
  std::condition_variable wake;
  bool has_permit = false;
  double work_before_slice = 0;
  double slice_ends_at = 0;
  bool yields_to_newcomers = false;  // Before its slice ends.
  std::shared_ptr<Caller> caller;
  Job job;
  Loop* loop = nullptr;  // Set if it helps with a loop, and has no job of its own.
  int number = 0;        // In that loop.
  std::atomic<const char*> engine = "";
  std::atomic<bool> has_yielded = true;  // Since FindStalled last looked.
  bool is_stalled = false;
  std::thread thread;
};

thread_local Scheduler::Worker* Scheduler::current_ = nullptr;

Scheduler::Scheduler(int threads, int max_callers, Clock clock, Clock work_clock)
    : threads_(threads),
      max_callers_(max_callers),
      clock_(std::move(clock)),
      work_clock_(std::move(work_clock)),
      worker_niceness_(getpriority(PRIO_PROCESS, getpid()) + kWorkerNiceness),
      free_permits_(threads) {}

Scheduler::~Scheduler() { Close(); }

void Scheduler::Close() {
  Stop();
  Lock lock(mutex_);
  drained_.wait(lock, [&] { return callers_.empty(); });
  if (std::exchange(closed_, true)) return;
  for (Worker& worker : workers_) worker.wake.notify_one();
  lock.unlock();
  for (Worker& worker : workers_) worker.thread.join();
  if (retired_.joinable()) retired_.join();
}

bool Scheduler::Submit(const std::shared_ptr<Caller>& caller, Job job) {
  const Lock lock(mutex_);
  Account& account = caller->account;
  if (account.started_jobs == 0 && account.queued.empty()) {
    if (closed_ || (callers_.size() >= max_callers_ && !job.is_exempt)) return false;
    // Time without a job is taken off its recent work, so a stream that asks now and then is
    // served as promptly as a new call.
    const double now = Now();
    account.recent_seconds = std::max(0.0, account.recent_seconds - (now - account.served_at));
    account.served_at = now;
    account.expected_seconds = job.expected_seconds;
    callers_.push_back(caller);
    ++caller_count_;
    newcomer_ = true;
  }
  account.queued.push_back(std::move(job));
  Dispatch();
  return true;
}

void Scheduler::FindStalled() {
  const Lock lock(mutex_);
  for (Worker& worker : workers_) {
    const bool is_stalled = !worker.has_yielded.exchange(false) && worker.has_permit;
    if (is_stalled == std::exchange(worker.is_stalled, is_stalled)) continue;
    free_permits_ += is_stalled ? 1 : -1;
    if (is_stalled) spdlog::error("event=job_stalled engine=\"{}\"", worker.engine.load());
  }
  Dispatch();
}

Scheduler::Load Scheduler::load() const {
  const Lock lock(mutex_);
  Load load{.stalled = static_cast<int>(std::ranges::count(workers_, true, &Worker::is_stalled))};
  for (const auto& caller : callers_) {
    load.running += caller->account.started_jobs;
    load.queued += caller->account.queued.size();
  }
  return load;
}

bool Scheduler::Yield(double now) {
  Worker* worker = current_;
  if (worker == nullptr) return false;
  worker->has_yielded.store(true, std::memory_order_relaxed);
  const bool makes_way = newcomer_ && worker->yields_to_newcomers;
  if (!contended_ || (now < worker->slice_ends_at && !makes_way)) return false;
  Lock lock(mutex_);
  newcomer_ = false;
  Revoke(*worker);
  // It goes first among its caller's threads, so it keeps its core unless another caller wins.
  worker->caller->account.paused.push_front(worker);
  AwaitPermit(*worker, lock);
  return true;
}

void Scheduler::Block(absl::FunctionRef<void()> wait) {
  Worker* worker = current_;
  if (worker == nullptr) return wait();
  Lock lock(mutex_);
  Revoke(*worker);
  Dispatch();
  lock.unlock();
  const absl::Cleanup resume = [&] {
    lock.lock();
    worker->caller->account.paused.push_back(worker);
    newcomer_ = true;
    AwaitPermit(*worker, lock);
  };
  wait();
}

void Scheduler::ParallelFor(uint64_t count, int threads, const std::atomic<bool>& stop, Task task) {
  Worker* worker = current_;
  if (worker == nullptr || threads == 1 || count < 2) {
    for (uint64_t index = 0; index < count && !stop; ++index) task(index, 0);
    return;
  }
  Loop loop{count, stop, task, *worker};
  loop.free_numbers.resize(std::min<uint64_t>(threads, count) - 1);
  std::iota(loop.free_numbers.rbegin(), loop.free_numbers.rend(), 1);
  Account& account = worker->caller->account;
  Lock lock(mutex_);
  account.loops.push_back(&loop);
  Dispatch();
  lock.unlock();
  while (loop.RunTask(0)) {
  }
  lock.lock();
  std::erase(account.loops, &loop);
  if (loop.helpers == 0) return;
  Revoke(*worker);
  AwaitPermit(*worker, lock);  // The last helper to leave puts this thread back in the queue.
}

void Scheduler::SetEngineName(const char* name) {
  if (current_ != nullptr) current_->engine = name;
}

void Scheduler::Work(Worker& worker) {
  current_ = &worker;
  setpriority(PRIO_PROCESS, gettid(), worker_niceness_);
  Lock lock(mutex_);
  while (
      worker.wake.wait_for(lock, kWorkerIdleTime, [&] { return worker.has_permit || closed_; })) {
    if (!worker.has_permit) return;
    StartSlice(worker);
    std::function<void()> run = std::exchange(worker.job.run, nullptr);
    Account& account = worker.caller->account;
    if (worker.loop != nullptr) {
      Help(worker, lock);
    } else {
      lock.unlock();
      run();
      lock.lock();
      if (--account.started_jobs == 0 && account.queued.empty()) {
        caller_count_ -= std::erase(callers_, worker.caller);
      }
      if (callers_.empty()) drained_.notify_all();
    }
    Revoke(worker);
    worker.caller.reset();
    idle_workers_.push_back(&worker);  // The last in is the first out, so it takes the next job.
    Dispatch();
    // What the job holds may be large, or may call the scheduler as it is destroyed.
    lock.unlock();
    run = nullptr;
    lock.lock();
  }
  Retire(worker);
}

void Scheduler::Help(Worker& worker, Lock& lock) {
  Loop& loop = *worker.loop;
  Account& account = worker.caller->account;
  lock.unlock();
  // Whole boards use cores better than parts of one, so a helper makes way for the caller's jobs.
  const auto must_make_way = [&] {
    if (!contended_) return false;
    const Lock peek(mutex_);
    return CanStartJob(account) || !account.paused.empty();
  };
  while (loop.RunTask(worker.number) && !must_make_way()) {
  }
  lock.lock();
  worker.loop = nullptr;
  loop.free_numbers.push_back(worker.number);
  const bool owner_waits = std::ranges::count(account.loops, &loop) == 0;
  if (--loop.helpers == 0 && owner_waits) account.paused.push_front(&loop.owner);
}

void Scheduler::Retire(Worker& worker) {
  if (retired_.joinable()) retired_.join();
  retired_ = std::move(worker.thread);
  free_permits_ -= worker.is_stalled ? 1 : 0;
  std::erase(idle_workers_, &worker);
  workers_.remove_if([leaving = &worker](const Worker& each) { return &each == leaving; });
}

bool Scheduler::CanStartJob(const Account& account) const {
  return !account.queued.empty() && account.started_jobs < threads_;
}

Scheduler::Loop* Scheduler::LoopToHelp(const Account& account) {
  const auto open = std::ranges::find_if(account.loops, [](const Loop* loop) {
    return !loop->free_numbers.empty() && loop->next < loop->count && !loop->stop;
  });
  return open == account.loops.end() ? nullptr : *open;
}

const std::shared_ptr<Caller>* Scheduler::BestWaiting(double now) const {
  const double callers_per_thread = static_cast<double>(callers_.size()) / threads_;
  const std::shared_ptr<Caller>* best = nullptr;
  Claim best_claim{};
  for (const auto& caller : callers_) {
    const Account& account = caller->account;
    if (account.paused.empty() && !CanStartJob(account) && LoopToHelp(account) == nullptr) continue;
    const double work = std::max(account.expected_seconds, account.recent_seconds);
    const Claim claim{.can_wait = !stopping_ && !caller->cancelled && now < caller->deadline,
                      .threads = account.permits,
                      .due_at = account.served_at + Handicap(work, callers_per_thread)};
    if (best != nullptr && claim >= best_claim) continue;
    best = &caller;
    best_claim = claim;
  }
  return best;
}

void Scheduler::Dispatch() {
  const double now = Now();
  const std::shared_ptr<Caller>* caller = BestWaiting(now);
  for (; caller != nullptr && free_permits_ > 0; caller = BestWaiting(now)) {
    if (Serve(*caller, now)) continue;
    // The system has no thread to spare, so a paused job goes on instead. Its thread comes free.
    const auto paused = std::ranges::find_if(
        callers_, [](const auto& other) { return !other->account.paused.empty(); });
    if (paused == callers_.end()) break;
    Serve(*paused, now);
  }
  contended_ = caller != nullptr;
}

// Gives `caller` a permit. Returns false if that takes a new thread, and the system refuses one.
bool Scheduler::Serve(const std::shared_ptr<Caller>& caller, double now) {
  Account& account = caller->account;
  if (!account.paused.empty()) {
    Grant(*account.paused.front(), now);
    account.paused.pop_front();
    return true;
  }
  if (idle_workers_.empty()) {
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::thread([this, &worker] { Work(worker); });
    } catch (const std::exception&) {
      workers_.pop_back();
      return false;
    }
    idle_workers_.push_back(&worker);
  }
  Worker& worker = *idle_workers_.back();
  if (CanStartJob(account)) {
    worker.job = std::move(account.queued.front());
    worker.engine = "";
    account.queued.pop_front();
    ++account.started_jobs;
  } else if (Loop* loop = LoopToHelp(account)) {
    worker.job.stopwatch = loop->owner.job.stopwatch;
    worker.engine = loop->owner.engine.load();
    worker.loop = loop;
    worker.number = loop->free_numbers.back();
    loop->free_numbers.pop_back();
    ++loop->helpers;
  } else {
    return true;  // The loop has just run out of tasks.
  }
  idle_workers_.pop_back();
  worker.caller = caller;
  Grant(worker, now);
  return true;
}

void Scheduler::Grant(Worker& worker, double now) {
  Account& account = worker.caller->account;
  --free_permits_;
  ++account.permits;
  worker.job.stopwatch->Start(now);
  worker.has_permit = worker.has_yielded = true;
  worker.wake.notify_one();
}

// The worker itself calls it, once it is awake.
void Scheduler::StartSlice(Worker& worker) const {
  const double recent_seconds = worker.caller->account.recent_seconds;
  worker.work_before_slice = work_clock_();
  worker.slice_ends_at = Now() + SliceSeconds(recent_seconds);
  worker.yields_to_newcomers = recent_seconds >= kMinSliceSeconds;
}

void Scheduler::Revoke(Worker& worker) {
  const double now = Now();
  Account& account = worker.caller->account;
  ++free_permits_;
  --account.permits;
  const double work = work_clock_() - worker.work_before_slice;
  account.recent_seconds = std::min(kLongSeconds, account.recent_seconds + work);
  account.served_at = now;
  worker.job.stopwatch->Stop(now);
  worker.has_permit = false;
}

void Scheduler::AwaitPermit(Worker& worker, Lock& lock) {
  Dispatch();
  worker.wake.wait(lock, [&] { return worker.has_permit; });
  StartSlice(worker);
}

}  // namespace puzzle::daemon
