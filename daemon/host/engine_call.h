// The host's side of the plugin ABI.
#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "daemon/host/bounds.h"
#include "daemon/host/effort.h"
#include "daemon/host/failure.h"
#include "daemon/host/table_store.h"
#include "engines/api/puzzle_engine.h"

namespace puzzle::daemon {

// What a call into an engine is for. All that it points to must outlive the call.
struct Turn {
  Bounds* bounds = nullptr;  // Where a search reports.
  const char* engine = "";   // Gets the credit for solutions.
  double seconds = kForever;
  bool until_first_solution = false;
  std::atomic<double>* progress = nullptr;      // Where a table's fill reports.
  std::vector<std::string>* awaited = nullptr;  // Gets the key of each table that is waited for.
  // Called at every poll, on any worker, and while waiting for a table. Must not throw.
  const std::function<void()>* on_poll = nullptr;
};

// Serves one call into an engine. Destruction returns the memory and tables that it still holds.
class EngineCall {
 public:
  // `subject` names the engine or table in a failure.
  EngineCall(Effort& effort, std::string subject, const Turn& turn);
  EngineCall(const EngineCall&) = delete;
  ~EngineCall();

  const puzzle_host* host() const { return &abi_; }

  // Makes the call, and returns false if it ran out of memory. Throws Failure if it failed, or
  // reported something false.
  bool Run(absl::FunctionRef<puzzle_status(const puzzle_host*)> call);

  // After Run: why a table that it waited for did not come, if one did not.
  const std::optional<Failure>& missed_table() const { return missed_table_; }

 private:
  // The ABI's entry for a method. What that throws fails the request, and does not reach the
  // engine.
  template <auto kMethod, typename Result, typename... Arguments>
  static Result Entry(const puzzle_host* host, Arguments... arguments) noexcept;

  bool Poll(uint64_t nodes);
  double SecondsLeft();
  uint32_t LowerBound();
  uint32_t UpperBound();
  uint32_t BestSolution(uint8_t* moves, uint32_t capacity);
  void ReportLowerBound(uint32_t moves);
  void ReportSolution(const uint8_t* moves, uint32_t count);
  void ReportProgress(double fraction);
  void ReportError(const char* message);
  bool Reserve(uint64_t bytes);
  void Release(uint64_t bytes);
  void ParallelFor(uint64_t count, puzzle_task task, void* argument);
  const void* Table(const puzzle_table* table, puzzle_table_mode mode);

  bool IsOver();
  TableStore::Bytes WaitFor(const puzzle_table& table);
  void Fail(const std::string& cause);

  Effort& effort_;
  const std::string subject_;
  const Turn turn_;
  const double ends_at_;  // On the effort's stopwatch.
  puzzle_host abi_;
  std::atomic<bool> stopped_ = false;
  std::optional<Failure> missed_table_;

  std::mutex mutex_;  // Guards the rest.
  uint64_t reserved_ = 0;
  absl::InlinedVector<TableStore::Bytes, 8> tables_;
  uint64_t table_bytes_ = 0;
  std::string message_;  // The engine's.
  std::string fault_;    // The host's finding.
};

}  // namespace puzzle::daemon
