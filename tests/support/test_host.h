// Runs an engine on the daemon's own host, without the service around it.
#pragma once

#include <optional>

#include "daemon/host/runtime.h"
#include "daemon/solving/solve_call.h"

namespace puzzle {

// The built plugin NAME.so.
const puzzle_engine& LoadEngine(const std::string& name);

struct TestLimits {
  int threads = 1;  // Up to 4.
  double seconds = daemon::kForever;
  uint64_t polls = UINT64_MAX;  // The call is cancelled after this many.
  uint64_t memory_bytes = UINT64_MAX;
  int upper_bound = PUZZLE_NO_BOUND;  // If set, any shorter solution ends the search.
  bool first_solution = false;
  uint32_t flags = 0;  // Of the problem.
  Metric metric = Metric::kTiles;
};

// Serves one call into an engine. All hosts of a process share one runtime, and so its tables.
// No table is built in the background, since one that arrives would make node counts vary.
class TestHost {
 public:
  explicit TestHost(const TestLimits& limits = {});
  TestHost(const TestHost&) = delete;

  static daemon::Runtime& runtime();

  // For calling an engine's parts directly. It has no bounds.
  Host host() const { return Host(&abi_); }

  // Throws daemon::Failure if the engine fails, or reports something false.
  puzzle_status Solve(const puzzle_engine& engine, const Board& board, const Goal& goal);
  puzzle_status Prepare(const puzzle_engine& engine, const Goal& goal);
  double Estimate(const puzzle_engine& engine, const Board& board, const Goal& goal);

  // After Solve: the shortest solution reported, and the lower bound.
  const std::optional<Moves>& solution() const { return solution_; }
  int lower_bound() const { return lower_bound_; }
  // The solution's length if the lower bound has reached it, else -1.
  int proven_length() const;

  uint64_t nodes() const { return context_.statistics().nodes; }
  uint64_t polls() const { return polls_; }
  uint64_t peak_memory() const { return context_.statistics().memory_bytes; }

 private:
  // Lets the entries below find their TestHost from a host's `host_data`.
  struct Owned {
    TestHost* owner;
  };
  struct PlainCall : daemon::EngineCall, Owned {
    explicit PlainCall(TestHost* owner) : EngineCall(owner->context_), Owned{owner} {}
  };
  struct SolveCall : daemon::SolveCall, Owned {
    SolveCall(TestHost* owner, daemon::Bounds& bounds)
        : daemon::SolveCall(owner->context_, bounds), Owned{owner} {}
  };

  static TestHost& OwnerOf(const puzzle_host* host);
  // Copies the real host's entries, and has three of them pass through this class first.
  void Wrap(const puzzle_host* real);

  const TestLimits limits_;
  daemon::RequestContext context_{runtime()};
  std::optional<PlainCall> plain_call_;
  const puzzle_host* real_ = nullptr;
  puzzle_host abi_;
  std::atomic<uint64_t> polls_ = 0;
  bool in_job_ = false;
  std::optional<Moves> solution_;
  int lower_bound_ = 0;
};

}  // namespace puzzle
