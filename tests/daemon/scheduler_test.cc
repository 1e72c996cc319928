#include "daemon/host/scheduler.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <array>
#include <deque>
#include <latch>

#include "tests/daemon/fixture.h"

namespace puzzle::daemon {
namespace {

// A caller whose job spins and yields until it is cancelled.
struct Spinner {
  bool Start(Scheduler& scheduler, bool is_exempt = false) {
    return scheduler.Submit(caller, {&stopwatch,
                                     [this, &scheduler] {
                                       for (; !caller->cancelled; ++turns) {
                                         scheduler.Yield(scheduler.Now());
                                       }
                                     },
                                     kUnknownSeconds, is_exempt});
  }

  std::shared_ptr<Caller> caller = std::make_shared<Caller>();
  Stopwatch stopwatch;
  std::atomic<int> turns = 0;
};

// One thread, on a clock that only jobs move. Each job writes its name for each slice that it gets.
class SchedulerOrder : public testing::Test {
 protected:
  std::shared_ptr<Caller> Add(char name, int slices, std::function<void(int slice)> each = nullptr,
                              double deadline = kForever, double expected_seconds = 0) {
    const auto caller = std::make_shared<Caller>(deadline);
    const auto run = [=, this] {
      for (int slice = 0; slice < slices; ++slice) {
        order_ += name;
        now_ += kMaxSliceSeconds * 1.01;
        if (each) each(slice);
        if (slice + 1 < slices) scheduler_.Yield(now_);
      }
    };
    EXPECT_TRUE(scheduler_.Submit(caller, {&stopwatches_.emplace_back(), run, expected_seconds}));
    return caller;
  }

  // Queues the jobs of `start` together, and returns the order in which all slices ran.
  std::string Run(const std::function<void()>& start) {
    Stopwatch stopwatch;
    scheduler_.Submit(std::make_shared<Caller>(), {&stopwatch, start});
    WaitUntil([&] { return scheduler_.load().running + scheduler_.load().queued == 0; });
    return order_;
  }

  std::atomic<double> now_ = 1;
  std::string order_;
  std::deque<Stopwatch> stopwatches_;
  const Clock clock_ = [this] { return now_.load(); };
  Scheduler scheduler_{1, 1000, clock_, clock_};
};

TEST_F(SchedulerOrder, EqualCallersTakeTurns) {
  EXPECT_EQ(Run([&] { Add('a', 3), Add('b', 3), Add('c', 3); }), "abcabcabc");
}

TEST_F(SchedulerOrder, ANewcomerPassesLongCallersUnlessItLooksLong) {
  const auto arrive = [&](int slice) {
    if (slice == 20) Add('L', 1, nullptr, kForever, kLongSeconds), Add('N', 1);
  };
  const std::string order = Run([&] { Add('a', 23, arrive), Add('b', 23), Add('c', 23); });
  EXPECT_THAT(order, testing::EndsWith("abcaNbcaLbcabc"));
}

TEST_F(SchedulerOrder, AQuickJobPassesAQueueOfUnknownOnes) {
  const auto start = [&] {
    for (int i = 0; i < 100; ++i) Add('u', 1, nullptr, kForever, kUnknownSeconds);
    now_ += 0.05;
    Add('Q', 1, nullptr, kForever, /*expected_seconds=*/5e-5);
  };
  EXPECT_THAT(Run(start), testing::StartsWith("Qu"));
}

TEST_F(SchedulerOrder, ACallerAtItsDeadlineOrCancelledGoesFirst) {
  const auto start = [&] {
    Add('a', 2);
    Add('D', 2, nullptr, /*deadline=*/now_);
    Add('C', 2)->cancelled = true;
  };
  EXPECT_THAT(Run(start), testing::EndsWith("aa"));
}

TEST_F(SchedulerOrder, AFloodOfNewcomersLeavesALongCallerAShare) {
  int arrivals = 0;
  const std::function<void(int)> arrive = [&](int) {
    if (++arrivals < 400) Add('n', 1, arrive);
  };
  const std::string order = Run([&] { Add('a', 100), Add('n', 1, arrive); });
  const auto slices = std::ranges::count(order.substr(100, 300), 'a');
  EXPECT_GT(slices, 300 / 16);
  EXPECT_LT(slices, 300 / 4);
}

TEST(Scheduler, RefusesOneCallerTooManyButNotItsOwn) {
  std::array<Spinner, 3> spinners;
  Scheduler scheduler(1, 2);
  EXPECT_TRUE(spinners[0].Start(scheduler));
  EXPECT_TRUE(spinners[1].Start(scheduler));
  EXPECT_FALSE(spinners[2].Start(scheduler));
  EXPECT_TRUE(spinners[0].Start(scheduler));
  EXPECT_GE(scheduler.load().queued, 1);
  EXPECT_TRUE(spinners[2].Start(scheduler, /*is_exempt=*/true));
  for (Spinner& spinner : spinners) spinner.caller->cancelled = true;
}

TEST(Scheduler, ABlockedJobFreesItsThreadAndStopsItsClock) {
  Stopwatch blocked, other;
  std::latch released(1), done(1);
  Scheduler scheduler(1, 8);
  const auto wait = [&] {
    const double before = blocked.Seconds(scheduler.Now());
    scheduler.Submit(std::make_shared<Caller>(), {&other, [&] { released.count_down(); }});
    released.wait();
    EXPECT_EQ(blocked.Seconds(scheduler.Now()), before);
  };
  scheduler.Submit(std::make_shared<Caller>(),
                   {&blocked, [&] { scheduler.Block(wait), done.count_down(); }});
  done.wait();
}

TEST(Scheduler, OneLoopUsesEveryThread) {
  Stopwatch stopwatch;
  std::latch together(4);
  const std::atomic<bool> stop = false;
  std::atomic<int> numbers = 0;
  Scheduler scheduler(4, 8);
  const auto task = [&](uint64_t, int worker) {
    numbers |= 1 << worker;
    together.arrive_and_wait();
  };
  scheduler.Submit(std::make_shared<Caller>(),
                   {&stopwatch, [&] { scheduler.ParallelFor(4, 4, stop, task); }});
  scheduler.Close();
  EXPECT_EQ(numbers, 0b1111);
}

TEST(Scheduler, NeverRunsMoreThanItsThreadsAndLosesNoTask) {
  constexpr int kThreads = 3, kJobs = 60, kTasks = 200;
  std::array<Stopwatch, kJobs> stopwatches;
  std::atomic<int> active = 0, excess = 0, tasks = 0;
  const std::atomic<bool> stop = false;
  Scheduler scheduler(kThreads, kJobs);
  const auto job = [&] {
    std::array<std::atomic<int>, kThreads> users = {};
    scheduler.ParallelFor(kTasks, kThreads, stop, [&](uint64_t, int worker) {
      excess += ++users[worker] > 1;
      excess += ++active > kThreads;
      std::this_thread::sleep_for(std::chrono::microseconds(20));
      --active;
      scheduler.Yield(scheduler.Now());
      --users[worker];
      ++tasks;
    });
  };
  const auto shared = std::make_shared<Caller>();
  for (int i = 0; i < kJobs; ++i) {
    ASSERT_TRUE(
        scheduler.Submit(i % 2 ? shared : std::make_shared<Caller>(), {&stopwatches[i], job}));
  }
  WaitUntil([&] { return tasks == kJobs * kTasks; });
  scheduler.Close();
  EXPECT_EQ(excess, 0);
}

TEST(Scheduler, WorkersThatWorkersStartAreNoNicer) {
  std::array<Stopwatch, 4> stopwatches;
  std::vector<int> niceness;
  std::latch done(1);
  Scheduler scheduler(1, 8);
  const std::function<void()> job = [&] {
    niceness.push_back(getpriority(PRIO_PROCESS, gettid()));
    if (niceness.size() == stopwatches.size()) return done.count_down();
    scheduler.Submit(std::make_shared<Caller>(), {&stopwatches[niceness.size()], job});
    scheduler.Block([&] { done.wait(); });
  };
  scheduler.Submit(std::make_shared<Caller>(), {stopwatches.data(), job});
  done.wait();
  scheduler.Close();
  EXPECT_THAT(niceness, testing::Each(std::min(getpriority(PRIO_PROCESS, getpid()) + 5, 19)));
}

TEST(Scheduler, AJobThatNeverYieldsIsFoundAndPassed) {
  spdlog::set_level(spdlog::level::off);
  Stopwatch stuck, other;
  std::latch started(1), released(1);
  Scheduler scheduler(1, 8);
  scheduler.Submit(std::make_shared<Caller>(),
                   {&stuck, [&] { started.count_down(), released.wait(); }});
  started.wait();
  std::atomic<bool> has_run = false;
  scheduler.Submit(std::make_shared<Caller>(), {&other, [&] { has_run = true; }});
  scheduler.FindStalled();
  EXPECT_EQ(scheduler.load().queued, 1);
  scheduler.FindStalled();
  EXPECT_EQ(scheduler.load().stalled, 1);
  WaitUntil([&] { return has_run.load(); });
  released.count_down();
  WaitUntil([&] { return scheduler.load().running == 0; });
  scheduler.FindStalled();
  EXPECT_EQ(scheduler.load().stalled, 0);

  // The spare permit is gone again.
  std::latch hold(1);
  for (Stopwatch* each : {&stuck, &other}) {
    scheduler.Submit(std::make_shared<Caller>(), {each, [&] { hold.wait(); }});
  }
  EXPECT_EQ(scheduler.load().queued, 1);
  hold.count_down();
  scheduler.Close();
}

}  // namespace
}  // namespace puzzle::daemon
