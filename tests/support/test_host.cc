#include "tests/support/test_host.h"

#include <spdlog/spdlog.h>

#include "daemon/host/run_job.h"

namespace puzzle {
namespace {

daemon::RequestContext& WithLimits(daemon::RequestContext& context, const TestLimits& limits) {
  context.threads = limits.threads;
  context.Narrow({limits.seconds});
  context.LimitWorkingMemory(limits.memory_bytes);
  return context;
}

}  // namespace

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

TestHost::TestHost(const TestLimits& limits)
    : limits_(limits), plain_call_(WithLimits(context_, limits)) {
  Wrap(plain_call_.abi());
}

void TestHost::Wrap(const puzzle_host* real) {
  abi_ = {*real, real, this};
  abi_.poll = [](const puzzle_host* host, uint64_t nodes) {
    const Abi& abi = *static_cast<const Abi*>(host);
    if (++abi.owner->polls_ > abi.owner->limits_.polls)
      abi.owner->context_.caller()->cancelled = true;
    return abi.real->poll(abi.real, nodes);
  };
  abi_.table = [](const puzzle_host* host, const puzzle_table* table, puzzle_table_mode mode) {
    const Abi& abi = *static_cast<const Abi*>(host);
    const bool may_start = mode == PUZZLE_TABLE_WAIT || abi.owner->limits_.build_tables;
    return abi.real->table(abi.real, table, may_start ? mode : PUZZLE_TABLE_PEEK);
  };
  // Only a job gets helpers, and a test may call an engine's parts from its own thread.
  abi_.parallel_for = [](const puzzle_host* host, uint64_t count, puzzle_task task,
                         void* argument) {
    const Abi& abi = *static_cast<const Abi*>(host);
    const auto loop = [&] { abi.real->parallel_for(abi.real, count, task, argument); };
    abi.owner->in_job_ || abi.threads == 1 ? loop() : RunAsJob(abi.owner->context_, loop);
  };
}

puzzle_status TestHost::Solve(const puzzle_engine& engine, const Board& board, const Board& goal) {
  daemon::Target target{.factor = limits_.first_solution ? daemon::kForever : 1};
  if (limits_.upper_bound != PUZZLE_NO_BOUND) target = {.max_length = limits_.upper_bound - 1};
  daemon::Bounds bounds(board, goal, target);
  const auto problem = bounds.canonical().position.To<puzzle_problem>(limits_.flags);
  const auto solve = [&] {
    return daemon::SolveCall(context_, bounds).Run("engine", "under test", [&](auto* real) {
      Wrap(real);
      return engine.solve(&problem, &abi_);
    });
  };
  // Handing each of 181,440 boards to another thread would take most of a test's time.
  in_job_ = limits_.threads > 1 || limits_.seconds != daemon::kForever;
  const bool fits = board == goal || (in_job_ ? RunAsJob(context_, solve) : solve());
  in_job_ = false;
  Wrap(plain_call_.abi());
  if (const auto best = bounds.best()) solution_ = best->moves;
  lower_bound_ = bounds.lower();
  return fits ? PUZZLE_OK : PUZZLE_OUT_OF_MEMORY;
}

puzzle_status TestHost::Prepare(const puzzle_engine& engine, const Board& goal) {
  const Position position = Canonicalize(goal, goal).position;
  const auto problem = position.To<puzzle_problem>();
  return engine.prepare == nullptr ? PUZZLE_OK : engine.prepare(&problem, &abi_);
}

double TestHost::Estimate(const puzzle_engine& engine, const Board& board, const Board& goal) {
  daemon::Bounds bounds(board, goal, {});
  const auto problem = bounds.canonical().position.To<puzzle_problem>();
  return engine.estimate(&problem, daemon::SolveCall(context_, bounds).abi());
}

int TestHost::proven_length() const {
  return solution_ && std::ssize(*solution_) == lower_bound_ ? lower_bound_ : -1;
}

}  // namespace puzzle
