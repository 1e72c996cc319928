#include "daemon/host/scheduler.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <system_error>
#include <utility>

namespace puzzle::daemon {
namespace {

// A turn on a contended core: long against a switch, short against what a person notices.
constexpr double kTurnSeconds = 0.004;
// Recent work past which a caller counts as fully "long".
constexpr double kLongSeconds = 0.05;
// Lets the RPC threads through on a machine that searches keep full.
constexpr int kWorkerNiceness = 5;

}  // namespace

struct Scheduler::Loop {
  const uint64_t count;
  const std::atomic<bool>& stop;
  const Task& task;
  Worker& owner;
  std::atomic<uint64_t> next = 0;
  std::vector<int> free_seats;  // The worker numbers that no helper has.
  int helpers = 0;

  bool HasTasks() const { return next < count && !stop; }

  // False if there was none.
  bool RunOne(int seat) {
    const uint64_t index = next++;
    if (index >= count || stop) return false;
    task(index, seat);
    return true;
  }
};

struct Scheduler::Worker {
  std::condition_variable wake;
  bool has_permit = false;
  double since = 0;  // When its turn began.
  std::shared_ptr<Caller> caller;
  Job job;
  Loop* loop = nullptr;  // Set if it helps with a loop, and has no job of its own.
  int seat = 0;
  std::thread thread;
};

thread_local Scheduler::Worker* Scheduler::current_ = nullptr;

Scheduler::Scheduler(int threads, int max_callers)
    : threads_(threads), max_callers_(max_callers), free_permits_(threads) {}

Scheduler::~Scheduler() {
  Stop();
  Lock lock(mutex_);
  drained_.wait(lock, [&] { return callers_.empty(); });
  closed_ = true;
  for (Worker& worker : workers_) worker.wake.notify_one();
  lock.unlock();
  for (Worker& worker : workers_) worker.thread.join();
}

bool Scheduler::Submit(const std::shared_ptr<Caller>& caller, Stopwatch& stopwatch,
                       std::function<void()> job) {
  const Lock lock(mutex_);
  Account& account = caller->account_;
  if (account.started == 0 && account.queued.empty()) {
    if (closed_ || (callers_.size() >= max_callers_ && !caller->admitted_)) return false;
    caller->Admit();
    // Rest makes up for work, so a stream that asks now and then stays quick.
    const double now = Now();
    account.used = std::max(0.0, account.used - (now - account.served_at));
    account.served_at = now;
    callers_.push_back(caller);
    newcomer_ = true;
  }
  account.queued.push_back({&stopwatch, std::move(job)});
  Dispatch();
  return true;
}

Scheduler::Load Scheduler::load() const {
  const Lock lock(mutex_);
  Load load;
  for (const auto& caller : callers_) {
    load.running += caller->account_.started;
    load.queued += caller->account_.queued.size();
  }
  return load;
}

void Scheduler::Yield(double now) {
  Worker* worker = current_;
  if (worker == nullptr || !contended_) return;
  if (now < worker->since + kTurnSeconds && !newcomer_) return;
  Lock lock(mutex_);
  newcomer_ = false;
  Release(*worker, now);
  // First in line, so that it keeps its core unless another caller wins.
  worker->caller->account_.paused.push_front(worker);
  Dispatch();
  worker->wake.wait(lock, [&] { return worker->has_permit; });
}

void Scheduler::Block(const std::function<void()>& wait) {
  Worker* worker = current_;
  if (worker == nullptr) return wait();
  Lock lock(mutex_);
  Release(*worker, Now());
  Dispatch();
  lock.unlock();
  wait();
  lock.lock();
  Reacquire(*worker, lock);
}

void Scheduler::ParallelFor(uint64_t count, const std::atomic<bool>& stop, const Task& task) {
  Worker* worker = current_;
  if (worker == nullptr || threads_ == 1 || count < 2) {
    for (uint64_t index = 0; index < count && !stop; ++index) task(index, 0);
    return;
  }
  Loop loop{count, stop, task, *worker};
  loop.free_seats.resize(std::min<uint64_t>(threads_, count) - 1);
  std::iota(loop.free_seats.rbegin(), loop.free_seats.rend(), 1);
  Account& account = worker->caller->account_;
  Lock lock(mutex_);
  account.loops.push_back(&loop);
  Dispatch();
  lock.unlock();
  while (loop.RunOne(0)) {
  }
  lock.lock();
  std::erase(account.loops, &loop);
  if (loop.helpers == 0) return;
  // The last helper to leave hands this thread back to the queue.
  Release(*worker, Now());
  Dispatch();
  worker->wake.wait(lock, [&] { return worker->has_permit; });
}

void Scheduler::Work(Worker& worker) {
  current_ = &worker;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kWorkerNiceness);
  Lock lock(mutex_);
  while (true) {
    worker.wake.wait(lock, [&] { return worker.has_permit || closed_; });
    if (!worker.has_permit) return;
    std::function<void()> run = std::exchange(worker.job.run, nullptr);
    if (worker.loop != nullptr) {
      Help(worker, lock);
    } else {
      lock.unlock();
      run();
      lock.lock();
      Release(worker, Now());
      --worker.caller->account_.started;
      Retire(*worker.caller);
    }
    worker.caller.reset();
    idle_.push_back(&worker);  // The last in is the first out, so it takes the next job itself.
    Dispatch();
    // What the job holds may be large, or may call back into the scheduler as it goes.
    lock.unlock();
    run = nullptr;
    lock.lock();
  }
}

void Scheduler::Help(Worker& worker, Lock& lock) {
  Loop& loop = *worker.loop;
  Account& account = worker.caller->account_;
  lock.unlock();
  // Whole boards use cores better than parts of one, so it makes way for the caller's next job.
  const auto is_needed = [&] {
    if (!contended_) return false;
    const Lock peek(mutex_);
    return CanStart(*worker.caller) || !account.paused.empty();
  };
  while (loop.RunOne(worker.seat) && !is_needed()) {
  }
  lock.lock();
  worker.loop = nullptr;
  loop.free_seats.push_back(worker.seat);
  const bool owner_waits = std::ranges::count(account.loops, &loop) == 0;
  if (--loop.helpers == 0 && owner_waits) account.paused.push_front(&loop.owner);
  Release(worker, Now());
}

void Scheduler::Retire(Caller& caller) {
  if (caller.account_.started > 0 || !caller.account_.queued.empty()) return;
  std::erase_if(callers_, [&](const auto& other) { return other.get() == &caller; });
  if (callers_.empty()) drained_.notify_all();
}

bool Scheduler::CanStart(const Caller& caller) const {
  return !caller.account_.queued.empty() && caller.account_.started < threads_;
}

Scheduler::Loop* Scheduler::OpenLoop(const Account& account) {
  const auto open = std::ranges::find_if(account.loops, [](const Loop* loop) {
    return !loop->free_seats.empty() && loop->HasTasks();
  });
  return open == account.loops.end() ? nullptr : *open;
}

Scheduler::Claim Scheduler::ClaimOf(const Caller& caller, double now) const {
  const Account& account = caller.account_;
  const bool urgent = stopping_ || caller.cancelled() || now >= caller.deadline();
  // The full handicap is two rounds of turns: a long caller falls behind any newcomer while all
  // take turns, yet a flood of newcomers costs it only half of its share.
  const double handicap = 2 * kTurnSeconds * callers_.size() * (account.used / kLongSeconds);
  return {!urgent, account.permits, account.served_at + handicap};
}

const std::shared_ptr<Caller>* Scheduler::BestWaiting(double now) const {
  const std::shared_ptr<Caller>* best = nullptr;
  for (const auto& caller : callers_) {
    const Account& account = caller->account_;
    if (account.paused.empty() && !CanStart(*caller) && OpenLoop(account) == nullptr) continue;
    if (best == nullptr || ClaimOf(*caller, now) < ClaimOf(**best, now)) best = &caller;
  }
  return best;
}

void Scheduler::Dispatch() {
  const double now = Now();
  const std::shared_ptr<Caller>* caller = BestWaiting(now);
  for (; caller != nullptr && free_permits_ > 0; caller = BestWaiting(now)) {
    if (Start(*caller, now)) continue;
    // The system has no thread to spare: those that exist must go on, and will come free.
    const auto paused = std::ranges::find_if(
        callers_, [](const auto& other) { return !other->account_.paused.empty(); });
    if (paused == callers_.end()) break;
    Start(*paused, now);
  }
  contended_ = caller != nullptr;
}

// Gives `caller` a permit. False if that takes a new thread, and the system refuses one.
bool Scheduler::Start(const std::shared_ptr<Caller>& caller, double now) {
  Account& account = caller->account_;
  if (!account.paused.empty()) {
    Grant(*account.paused.front(), now);
    account.paused.pop_front();
    return true;
  }
  if (idle_.empty()) {
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::thread([this, &worker] { Work(worker); });
    } catch (const std::system_error&) {
      workers_.pop_back();
      return false;
    }
    idle_.push_back(&worker);
  }
  Worker& worker = *idle_.back();
  if (CanStart(*caller)) {
    worker.job = std::move(account.queued.front());
    account.queued.pop_front();
    ++account.started;
  } else if (Loop* loop = OpenLoop(account)) {
    worker.job.stopwatch = loop->owner.job.stopwatch;
    worker.loop = loop;
    worker.seat = loop->free_seats.back();
    loop->free_seats.pop_back();
    ++loop->helpers;
  } else {
    return true;  // The loop has just run out of tasks.
  }
  idle_.pop_back();
  worker.caller = caller;
  Grant(worker, now);
  return true;
}

void Scheduler::Grant(Worker& worker, double now) {
  --free_permits_;
  ++worker.caller->account_.permits;
  worker.job.stopwatch->Start(now);
  worker.has_permit = true;
  worker.since = now;
  worker.wake.notify_one();
}

void Scheduler::Release(Worker& worker, double now) {
  Account& account = worker.caller->account_;
  ++free_permits_;
  --account.permits;
  account.used = std::min(kLongSeconds, account.used + now - worker.since);
  account.served_at = now;
  worker.job.stopwatch->Stop(now);
  worker.has_permit = false;
}

void Scheduler::Reacquire(Worker& worker, Lock& lock) {
  worker.caller->account_.paused.push_back(&worker);
  newcomer_ = true;
  Dispatch();
  worker.wake.wait(lock, [&] { return worker.has_permit; });
}

}  // namespace puzzle::daemon
