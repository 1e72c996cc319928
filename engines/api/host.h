// A thin C++ view of the plugin ABI. puzzle_engine.h documents each call and its threading rule.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <new>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "engines/api/puzzle_engine.h"

namespace puzzle {

// The host's services. Cheap to copy; valid for as long as the puzzle_host is.
class Host {
 public:
  explicit Host(const puzzle_host* host) : host_(host) {}

  int threads() const { return static_cast<int>(host_->threads); }
  bool Poll(uint64_t nodes = 0) const { return host_->poll(host_, nodes); }
  double SecondsLeft() const { return host_->seconds_left(host_); }
  int LowerBound() const { return static_cast<int>(host_->lower_bound(host_)); }
  int UpperBound() const { return static_cast<int>(host_->upper_bound(host_)); }
  void ReportLowerBound(int moves) const { host_->report_lower_bound(host_, moves); }
  void ReportProgress(double fraction) const { host_->report_progress(host_, fraction); }
  bool Reserve(uint64_t bytes) const { return host_->reserve(host_, bytes); }
  void Release(uint64_t bytes) const { host_->release(host_, bytes); }

  const void* Table(const puzzle_table& table, puzzle_table_mode mode) const {
    return host_->table(host_, &table, mode);
  }

  // A move is any one-byte type with the ABI's values.
  template <std::ranges::contiguous_range Range>
    requires(sizeof(std::ranges::range_value_t<Range>) == 1)
  void ReportSolution(const Range& moves) const {
    host_->report_solution(host_, reinterpret_cast<const uint8_t*>(moves.data()), moves.size());
  }

  // Empty if no solution is known.
  template <typename Move>
    requires(sizeof(Move) == 1)
  std::vector<Move> BestSolution() const {
    std::vector<Move> moves(host_->best_solution(host_, nullptr, 0));
    if (moves.empty()) return moves;
    // The best can only have got shorter since.
    moves.resize(
        host_->best_solution(host_, reinterpret_cast<uint8_t*>(moves.data()), moves.size()));
    return moves;
  }

  // Calls task(index, worker) for each index below `count`. Rethrows the first exception of a task.
  template <typename Task>
  void ParallelFor(uint64_t count, const Task& task) const {
    struct Loop {
      const Task& task;
      std::atomic_flag failed;
      std::exception_ptr failure;
    } loop{task};
    const puzzle_task run = [](void* argument, uint64_t index, uint32_t worker) {
      Loop& self = *static_cast<Loop*>(argument);
      try {
        self.task(index, static_cast<int>(worker));
      } catch (...) {
        if (!self.failed.test_and_set()) self.failure = std::current_exception();
      }
    };
    host_->parallel_for(host_, count, run, &loop);
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

  friend bool operator==(Host, Host) = default;

 private:
  const puzzle_host* host_;
};

// Runs `body`, and turns what it throws into a status, so that no exception crosses the ABI.
template <typename Body>
puzzle_status Guarded(const puzzle_host* host, const Body& body) noexcept {
  try {
    body();
    return PUZZLE_OK;
  } catch (const std::bad_alloc&) {
    return PUZZLE_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    host->report_error(host, error.what());
    return PUZZLE_FAILED;
  }
}

}  // namespace puzzle
