// The daemon's core without gRPC.
#pragma once

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

#include "tests/support/run_job.h"

namespace puzzle::daemon {

// Ends the test program, naming the place, if `condition` does not come to hold.
template <typename Condition>
void WaitUntil(const Condition& condition, int line = __builtin_LINE()) {
  for (const double until = SteadyClock() + 60; !condition();) {
    if (SteadyClock() > until) {
      ADD_FAILURE() << "the condition on line " << line << " never held";
      std::abort();
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

// An engine for tests. It estimates every board at `kEstimate` seconds.
template <int kEstimateMicroseconds = 1>
puzzle_engine FakeEngine(const char* name, uint32_t capabilities,
                         decltype(puzzle_engine::solve) solve) {
  return {.abi_version = PUZZLE_ABI_VERSION,
          .struct_size = sizeof(puzzle_engine),
          .name = name,
          .description = "",
          .capabilities = capabilities,
          .max_cells = 10'000,
          .estimate = [](auto*, auto*) { return kEstimateMicroseconds * 1e-6; },
          .solve = solve};
}

// Has the built engines, and a cache folder of its own.
class CoreTest : public testing::Test {
 protected:
  CoreTest() {
    spdlog::set_level(spdlog::level::off);
    Restart();
  }

  ~CoreTest() override {
    Stop();
    std::filesystem::remove_all(cache_);
  }

  void Stop() {
    if (runtime_) runtime_->scheduler.Close();  // The fake clock of its jobs reads `runtime_`.
    runtime_.reset();
  }

  // Makes a new runtime from `options_`.
  void Restart() {
    Stop();
    runtime_ = std::make_unique<Runtime>(options_);
  }

  // From now on, time passes only when the test adds to `now_`, or as engines count nodes.
  void UseFakeClock(double seconds_per_node = 0) {
    options_.clock = [=, this] { return now_ + seconds_per_node * runtime_->nodes; };
    Restart();
  }

  // Runs body(context) as a job, and returns or throws what it does.
  template <typename Body>
  auto InJob(Body body, Allowance allowance = {}) {
    RequestContext context(*runtime_);
    context.Narrow(allowance);
    return RunAsJob(context, [&] { return body(context); });
  }

  void AwaitJobs() {
    WaitUntil([&] { return runtime_->scheduler.load().running == 0; });
  }

  const Engine* Named(const char* name) { return runtime_->registry.Find(name); }

  const std::filesystem::path cache_ = mkdtemp((testing::TempDir() + "puzzle-XXXXXX").data());
  RuntimeOptions options_{.engine_dir = PUZZLE_BUILD_DIR "/lib/puzzle/engines",
                          .cache_dir = cache_,
                          .threads = 2,
                          .memory_limit = 256 << 20};
  std::atomic<double> now_ = 1;
  std::unique_ptr<Runtime> runtime_;
};

}  // namespace puzzle::daemon
