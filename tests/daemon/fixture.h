// The daemon's core without its RPC adapter.
#pragma once

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <filesystem>
#include <future>
#include <memory>
#include <thread>

#include "daemon/host/effort.h"
#include "daemon/host/resources.h"

namespace puzzle::daemon {

template <typename Condition>
void WaitUntil(const Condition& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

// Has the built engines, and a cache folder of its own.
class CoreTest : public testing::Test {
 protected:
  CoreTest() {
    spdlog::set_level(spdlog::level::off);
    Restart();
  }

  ~CoreTest() override {
    resources_.reset();
    std::filesystem::remove_all(cache_);
  }

  void Restart(int threads = 2, uint64_t memory_limit = 256 << 20) {
    resources_.reset();
    resources_ = std::make_unique<Resources>(ResourceOptions{PUZZLE_BUILD_DIR "/lib/puzzle/engines",
                                                             cache_, threads, 256, memory_limit});
  }

  // Runs body(effort) as a job, and returns or throws what it does.
  template <typename Body>
  auto InJob(Body body, const Limits& limits = {}) {
    const auto effort = std::make_shared<Effort>(*resources_, std::make_shared<Caller>(), limits);
    using Task = std::packaged_task<decltype(body(*effort))(Effort&)>;
    const auto task = std::make_shared<Task>(std::move(body));
    auto result = task->get_future();
    EXPECT_TRUE(resources_->scheduler.Submit(effort->caller(), effort->stopwatch(),
                                             [effort, task] { (*task)(*effort); }));
    // The worker must be done with the task before its exception is read and freed here.
    result.wait();
    WaitUntil([&] { return task.use_count() == 1; });
    return result.get();
  }

  const std::filesystem::path cache_ = mkdtemp((testing::TempDir() + "puzzle-XXXXXX").data());
  std::unique_ptr<Resources> resources_;
};

}  // namespace puzzle::daemon
