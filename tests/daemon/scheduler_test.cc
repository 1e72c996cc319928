#include "daemon/host/scheduler.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <latch>

#include "tests/daemon/fixture.h"

namespace puzzle::daemon {
namespace {

// A caller whose job spins and yields until it is cancelled.
struct Spinner {
  bool Start(Scheduler& scheduler) {
    return scheduler.Submit(caller, stopwatch, [this, &scheduler] {
      for (; !caller->cancelled(); ++turns) scheduler.Yield(Now());
    });
  }

  std::shared_ptr<Caller> caller = std::make_shared<Caller>();
  Stopwatch stopwatch;
  std::atomic<int> turns = 0;
};

TEST(Scheduler, LongJobsTakeTurnsAndLetASmallOneThrough) {
  std::array<Spinner, 5> spinners;
  Stopwatch stopwatch;
  std::latch done(1);
  Scheduler scheduler(1, 8);
  for (Spinner& spinner : spinners) ASSERT_TRUE(spinner.Start(scheduler));
  for (int round = 0; round < 3; ++round) {
    for (Spinner& spinner : spinners) {
      WaitUntil([&, before = spinner.turns.load()] { return spinner.turns > before; });
    }
  }
  ASSERT_TRUE(scheduler.Submit(std::make_shared<Caller>(), stopwatch, [&] { done.count_down(); }));
  done.wait();
  EXPECT_GE(scheduler.load().running, 5);
  for (Spinner& spinner : spinners) spinner.caller->Cancel();
}

TEST(Scheduler, RefusesOneCallerTooManyButNotItsOwn) {
  std::array<Spinner, 3> spinners;
  Scheduler scheduler(1, 2);
  EXPECT_TRUE(spinners[0].Start(scheduler));
  EXPECT_TRUE(spinners[1].Start(scheduler));
  EXPECT_FALSE(spinners[2].Start(scheduler));
  EXPECT_TRUE(spinners[0].Start(scheduler));
  EXPECT_GE(scheduler.load().queued, 1);
  spinners[2].caller->Admit();
  EXPECT_TRUE(spinners[2].Start(scheduler));
  for (Spinner& spinner : spinners) spinner.caller->Cancel();
}

TEST(Scheduler, ABlockedJobFreesItsThreadAndStopsItsClock) {
  Stopwatch blocked, other;
  std::latch released(1), done(1);
  Scheduler scheduler(1, 8);
  scheduler.Submit(std::make_shared<Caller>(), blocked, [&] {
    scheduler.Block([&] {
      const double before = blocked.Seconds();
      scheduler.Submit(std::make_shared<Caller>(), other, [&] { released.count_down(); });
      released.wait();
      EXPECT_EQ(blocked.Seconds(), before);
    });
    done.count_down();
  });
  done.wait();
}

TEST(Scheduler, OneLoopUsesEveryThread) {
  Stopwatch stopwatch;
  std::latch together(4);
  const std::atomic<bool> stop = false;
  std::atomic<int> seats = 0;
  {
    Scheduler scheduler(4, 8);
    scheduler.Submit(std::make_shared<Caller>(), stopwatch, [&] {
      scheduler.ParallelFor(4, stop, [&](uint64_t, int worker) {
        seats |= 1 << worker;
        together.arrive_and_wait();
      });
    });
  }
  EXPECT_EQ(seats, 0b1111);
}

TEST(Scheduler, NeverRunsMoreThanItsThreadsAndLosesNoTask) {
  constexpr int kThreads = 3, kJobs = 60, kTasks = 200;
  std::array<Stopwatch, kJobs> stopwatches;
  std::atomic<int> active = 0, excess = 0, tasks = 0;
  const std::atomic<bool> stop = false;
  {
    Scheduler scheduler(kThreads, kJobs);
    const auto job = [&] {
      std::array<std::atomic<int>, kThreads> seated = {};
      scheduler.ParallelFor(kTasks, stop, [&](uint64_t, int worker) {
        excess += ++seated[worker] > 1;
        excess += ++active > kThreads;
        std::this_thread::sleep_for(std::chrono::microseconds(20));
        --active;
        scheduler.Yield(Now());
        --seated[worker];
        ++tasks;
      });
    };
    const auto shared = std::make_shared<Caller>();
    for (int i = 0; i < kJobs; ++i) {
      ASSERT_TRUE(
          scheduler.Submit(i % 2 ? shared : std::make_shared<Caller>(), stopwatches[i], job));
    }
    WaitUntil([&] { return tasks == kJobs * kTasks; });
  }
  EXPECT_EQ(excess, 0);
}

TEST(Budget, KeepsItsLastPartForSmallHolders) {
  Budget budget(6400);
  EXPECT_EQ(budget.Take(6001, 6001), 1);
  EXPECT_EQ(budget.Take(6000, 6000), 0);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(budget.Take(100, 100), 0);
  EXPECT_EQ(budget.Take(1, 1), 1);
  EXPECT_GT(budget.Take(UINT64_MAX, 1), 0);
}

}  // namespace
}  // namespace puzzle::daemon
