#include "tests/support/test_host.h"

#include <spdlog/spdlog.h>

#include "tests/support/run_job.h"

namespace puzzle {

const puzzle_engine& LoadEngine(const std::string& name) {
  return *TestHost::runtime().registry.Find(name);
}

daemon::Runtime& TestHost::runtime() {
  static daemon::Runtime& runtime = []() -> daemon::Runtime& {
    spdlog::set_level(spdlog::level::off);
    // It is never destroyed, as tables may still be on their way when the process exits.
    static auto* const made =
        new daemon::Runtime({.engine_dir = PUZZLE_BUILD_DIR "/lib/puzzle/engines",
                             .threads = 4,
                             .memory_limit = uint64_t{8} << 30});
    std::atexit([] { made->scheduler.Close(); });
    return *made;
  }();
  return runtime;
}

TestHost::TestHost(const TestLimits& limits) : limits_(limits) {
  context_.threads = limits.threads;
  context_.Narrow({limits.seconds});
  context_.LimitWorkingMemory(limits.memory_bytes);
  Wrap(plain_call_.emplace(this).abi());
}

TestHost& TestHost::OwnerOf(const puzzle_host* host) {
  return *dynamic_cast<Owned&>(*static_cast<daemon::EngineCall*>(host->host_data)).owner;
}

void TestHost::Wrap(const puzzle_host* real) {
  real_ = real;
  abi_ = *real;
  abi_.poll = [](const puzzle_host* host, uint64_t nodes) {
    TestHost& self = OwnerOf(host);
    if (++self.polls_ > self.limits_.polls) self.context_.caller()->cancelled = true;
    return self.real_->poll(host, nodes);
  };
  abi_.table = [](const puzzle_host* host, const puzzle_table* table, puzzle_table_mode mode) {
    return OwnerOf(host).real_->table(host, table,
                                      mode == PUZZLE_TABLE_WAIT ? mode : PUZZLE_TABLE_PEEK);
  };
  // Only a job gets helpers, and a test may call an engine's parts from its own thread.
  abi_.parallel_for = [](const puzzle_host* host, uint64_t count, puzzle_task task,
                         void* argument) {
    TestHost& self = OwnerOf(host);
    const auto loop = [&] { self.real_->parallel_for(host, count, task, argument); };
    self.in_job_ || host->threads == 1 ? loop() : RunAsJob(self.context_, loop);
  };
}

puzzle_status TestHost::Solve(const puzzle_engine& engine, const Board& board, const Goal& goal) {
  daemon::Target target{.factor = limits_.first_solution ? daemon::kForever : 1};
  if (limits_.upper_bound != PUZZLE_NO_BOUND) target = {.max_length = limits_.upper_bound - 1};
  daemon::Bounds bounds(board, goal, limits_.metric, target);
  const auto problem = bounds.Problem(limits_.flags);
  const auto solve = [&] {
    return SolveCall(this, bounds).Run("engine", "under test", [&](auto* real) {
      Wrap(real);
      return engine.solve(&problem, &abi_);
    });
  };
  // Handing each of 181,440 boards to another thread would take most of a test's time.
  in_job_ = limits_.threads > 1 || limits_.seconds != daemon::kForever;
  const bool fits = goal.IsReached(board) || (in_job_ ? RunAsJob(context_, solve) : solve());
  in_job_ = false;
  Wrap(plain_call_->abi());
  if (const auto best = bounds.best()) solution_ = best->moves;
  lower_bound_ = bounds.lower();
  return fits ? PUZZLE_OK : PUZZLE_OUT_OF_MEMORY;
}

puzzle_status TestHost::Prepare(const puzzle_engine& engine, const Goal& goal) {
  const Position position = Canonicalize(goal.Example(), goal).position;
  const auto problem = ToProblem(position, limits_.metric);
  return engine.prepare == nullptr ? PUZZLE_OK : engine.prepare(&problem, &abi_);
}

double TestHost::Estimate(const puzzle_engine& engine, const Board& board, const Goal& goal) {
  daemon::Bounds bounds(board, goal, limits_.metric, {});
  const auto problem = bounds.Problem();
  return engine.estimate(&problem, daemon::SolveCall(context_, bounds).abi());
}

int TestHost::proven_length() const {
  return solution_ && Length(limits_.metric, *solution_) == lower_bound_ ? lower_bound_ : -1;
}

}  // namespace puzzle
