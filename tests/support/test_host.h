// A minimal host, to run an engine without the daemon in tests and tuning tools.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <string>

#include "engines/api/host.h"
#include "engines/puzzle/canonical.h"

namespace puzzle {

// The built plugin NAME.so, which stays loaded.
const puzzle_engine& LoadEngine(const std::string& name);

struct TestLimits {
  int threads = 1;
  double seconds = std::numeric_limits<double>::infinity();
  uint64_t polls = std::numeric_limits<uint64_t>::max();  // Polls that return true.
  uint64_t memory_bytes = uint64_t{8} << 30;
  int upper_bound = PUZZLE_NO_BOUND;
  bool first_solution = false;
  bool build_tables = false;  // Whether PUZZLE_TABLE_BUILD builds, at once, or does nothing.
  uint32_t flags = 0;         // Of the problem.
};

// Serves one call into an engine. Tables stay in memory for the whole process, shared by all hosts.
class TestHost {
 public:
  explicit TestHost(const TestLimits& limits = {});
  TestHost(const TestHost&) = delete;

  // For calling an engine's parts directly.
  Host host() const { return Host(&abi_); }

  // Throws std::runtime_error if the engine fails, or reports moves that do not solve the board.
  puzzle_status Solve(const puzzle_engine& engine, const Board& board, const Board& goal);
  puzzle_status Prepare(const puzzle_engine& engine, const Board& goal);
  double Estimate(const puzzle_engine& engine, const Board& board, const Board& goal);

  // The shortest solution reported, in the moves of the canonical position.
  const std::optional<Moves>& solution() const { return solution_; }
  // Its length if the lower bound has reached it, else -1.
  int proven_length() const;
  int lower_bound() const { return lower_bound_; }
  uint64_t nodes() const { return nodes_; }
  uint64_t polls() const { return polls_; }
  uint64_t peak_memory() const { return peak_memory_; }

 private:
  static TestHost& Self(const puzzle_host* host) {
    return *static_cast<TestHost*>(host->host_data);
  }
  puzzle_problem Pose(const Board& board, const Board& goal);
  double SecondsLeft() const;
  bool GoesOn() const;
  void Offer(std::span<const Move> moves);
  void ParallelFor(uint64_t count, puzzle_task task, void* argument) const;
  const void* Table(const puzzle_table& table, puzzle_table_mode mode) const;

  const TestLimits limits_;
  puzzle_host abi_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Board> board_, goal_;
  Canonical canonical_;
  std::atomic<uint64_t> nodes_ = 0, polls_ = 0;
  std::atomic<int> lower_bound_ = 0, upper_bound_;
  std::mutex mutex_;  // Guards the rest.
  std::optional<Moves> solution_;
  std::string error_;
  uint64_t memory_ = 0, peak_memory_ = 0;
};

}  // namespace puzzle
