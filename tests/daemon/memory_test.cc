// The budget, and how requests draw on it.
#include <gmock/gmock.h>

#include <deque>
#include <latch>

#include "daemon/host/failure.h"
#include "tests/daemon/fixture.h"

namespace puzzle::daemon {
namespace {

constexpr uint64_t kMiB = 1 << 20;

TEST(Budget, KeepsItsLastPartsForSmallAndQuickRequests) {
  std::vector<uint64_t> evictions;
  Budget budget(1600, [&](uint64_t bytes) { evictions.push_back(bytes); });
  for (const auto& [priority, room] :
       {std::pair(Priority::kLarge, 1400), {Priority::kSmall, 100}, {Priority::kQuick, 100}}) {
    EXPECT_FALSE(budget.Reserve(room + 7, priority));
    EXPECT_TRUE(budget.Reserve(room, priority));
  }
  EXPECT_FALSE(budget.Reserve(UINT64_MAX, Priority::kOverdraft));
  EXPECT_THAT(evictions, testing::ElementsAre(7, 7, 7));
  EXPECT_EQ(budget.used(), 1600);
}

class Memory : public CoreTest {
 protected:
  // Returns once a job holds 40 MiB, which it keeps until `may_end` opens.
  std::jthread HoldUntil(std::latch& may_end) {
    std::jthread holder([&] {
      InJob([&](RequestContext& context) {
        EXPECT_TRUE(context.Admit(40 * kMiB));
        held_.count_down();
        may_end.wait();
      });
    });
    held_.wait();
    return holder;
  }

  std::latch held_{1};
};

TEST_F(Memory, AnEngineDrawsFirstOnWhatWasSetAsideForIt) {
  {
    RequestContext context(*runtime_);
    ASSERT_TRUE(context.TryAdmit(kMiB, 10 * kMiB, false));
    EXPECT_EQ(runtime_->budget.used(), 14 * kMiB);
    BasicReservation<Budget&> others(runtime_->budget, 210 * kMiB);
    BasicReservation<RequestContext&> working(context, 10 * kMiB);
    EXPECT_FALSE(working.TryResize(11 * kMiB));
    others.Resize(0);
    working.Resize(11 * kMiB);
    context.EndAdmission();
    EXPECT_EQ(runtime_->budget.used(), 11 * kMiB);
    EXPECT_EQ(context.statistics().memory_bytes, 11 * kMiB);
    EXPECT_FALSE(context.Reserve(UINT64_MAX));
  }
  EXPECT_EQ(runtime_->budget.used(), 0);
}

TEST_F(Memory, ARequestWaitsForMemoryThatOtherWorkWillFree) {
  UseFakeClock();
  std::latch may_end(1);
  const std::jthread holder = HoldUntil(may_end);
  auto waiter =
      std::async([&] { return InJob([](auto& context) { return context.Admit(40 * kMiB); }); });
  for (int i = 0; i < 10; ++i) {
    now_ += 5;
    EXPECT_EQ(waiter.wait_for(std::chrono::milliseconds(5)), std::future_status::timeout);
  }
  EXPECT_TRUE(InJob([](auto& context) { return context.Admit(kMiB); }));
  may_end.count_down();
  EXPECT_TRUE(waiter.get());
}

TEST_F(Memory, ARequestIsRefusedIfNothingWillFreeAny) {
  options_.clock = [this] { return now_ += 0.1; };
  Restart();
  BasicReservation<Budget&> unread_replies(runtime_->budget);
  ASSERT_TRUE(unread_replies.TryResize(240 * kMiB, Priority::kSmall));
  EXPECT_THAT([&] { InJob([](auto& context) { context.Admit(1024); }); },
              testing::ThrowsMessage<Failure>(testing::HasSubstr("memory is taken")));
  EXPECT_TRUE(InJob([](auto& context) { return context.Admit(1024, kMiB, /*is_quick=*/true); }));
}

TEST_F(Memory, ARequestIsRefusedIfEndlessWorkHoldsTheMemory) {
  options_.clock = [this] { return now_ += 1; };
  Restart();
  std::latch may_end(1);
  const std::jthread holder = HoldUntil(may_end);
  EXPECT_THROW(InJob([](auto& context) { context.Admit(40 * kMiB); }), Failure);
  may_end.count_down();
}

TEST_F(Memory, LargeRequestsThatHaveStartedDoNotWaitForEachOther) {
  std::deque<RequestContext> requests;
  while (requests.emplace_back(*runtime_).TryAdmit(4 * kMiB, 0, false)) {
  }
  EXPECT_TRUE(requests.front().TryAdmit(4 * kMiB, 10 * kMiB, false));
  EXPECT_TRUE(requests.back().TryAdmit(100'000, 0, false));  // A message that has just arrived.
}

TEST_F(Memory, ARequestLargerThanTheBudgetRunsAlone) {
  RequestContext first(*runtime_), second(*runtime_);
  EXPECT_TRUE(first.TryAdmit(1000 * kMiB, 0, false));
  EXPECT_FALSE(second.TryAdmit(1000 * kMiB, 0, false));
}

}  // namespace
}  // namespace puzzle::daemon
