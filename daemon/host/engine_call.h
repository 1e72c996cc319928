// The host's side of the plugin ABI.
#pragma once

#include <absl/container/inlined_vector.h>

#include <exception>
#include <string>

#include "daemon/host/request_context.h"
#include "daemon/host/table_store.h"
#include "engines/api/host.h"

namespace puzzle::daemon {

// Serves one call into an engine with threads, memory, time and tables. Subclasses add what is
// particular to solving a board, filling a table or preparing. Destruction returns the memory and
// the tables that the engine still holds.
class EngineCall {
 public:
  explicit EngineCall(RequestContext& context);
  EngineCall(const EngineCall&) = delete;
  virtual ~EngineCall();

  const puzzle_host* abi() const { return &abi_; }

  // Makes the call, and returns false if it ran out of memory. Throws Failure, which blames the
  // engine or table of that `kind` and `name`, if it failed or reported something false.
  bool Run(const char* kind, const char* name,
           absl::FunctionRef<puzzle_status(const puzzle_host*)> call);

 protected:
  // Is asked at every poll, on any worker, and while the engine waits for a table.
  virtual bool GoesOn() { return true; }
  // Is told of each table that the engine waits for, before the wait.
  virtual void OnWait(const char* /*key*/) {}

  // puzzle_engine.h describes these. One that throws fails the request.
  virtual uint32_t LowerBound() { return 0; }
  virtual uint32_t UpperBound() { return PUZZLE_NO_BOUND; }
  virtual uint32_t BestSolution(uint8_t* /*moves*/, uint32_t /*capacity*/) { return 0; }
  virtual void ReportLowerBound(uint32_t /*moves*/) {}
  virtual void ReportSolution(const uint8_t* /*moves*/, uint32_t /*count*/) {}
  virtual void ReportProgress(double /*fraction*/) {}

  RequestContext& context_;
  std::exception_ptr table_failure_;  // Why a table that the engine waited for did not come.

 private:
  // The ABI's entry for a method. It keeps the method's exceptions from the engine.
  template <auto kMethod, typename Result, typename... Arguments>
  static Result Entry(const puzzle_host* host, Arguments... arguments) noexcept;

  bool Poll(uint64_t nodes);
  double SecondsLeft() { return context_.Left().seconds; }
  void ReportError(const char* message);
  bool Reserve(uint64_t bytes);
  void Release(uint64_t bytes);
  void ParallelFor(uint64_t count, puzzle_task task, void* argument);
  const void* Table(const puzzle_table* engines_table, puzzle_table_mode mode);
  TableStore::Handle WaitForTable(const puzzle_table& table);

  puzzle_host abi_;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;  // Guards the rest.
  uint64_t reserved_bytes_ = 0;
  absl::InlinedVector<TableStore::Handle, 8> tables_;
  // All of its builds in the background count as one caller, or many would crowd out the searches.
  std::shared_ptr<Caller> builder_;
  bool host_ran_out_of_memory_ = false;
  std::string engines_message_;
  std::string fault_;  // What the host has found wrong.
};

}  // namespace puzzle::daemon
