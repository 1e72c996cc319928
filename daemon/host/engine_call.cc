#include "daemon/host/engine_call.h"

#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {

template <auto kMethod, typename Result, typename... Arguments>
Result EngineCall::Entry(const puzzle_host* host, Arguments... arguments) noexcept {
  EngineCall& self = *static_cast<EngineCall*>(host->host_data);
  try {
    return (self.*kMethod)(arguments...);
  } catch (const std::bad_alloc&) {
    const std::scoped_lock lock(self.mutex_);
    self.host_ran_out_of_memory_ = true;
  } catch (const std::exception& error) {
    const std::scoped_lock lock(self.mutex_);
    if (self.fault_.empty()) self.fault_ = error.what();
  }
  self.stopped_ = true;
  return Result();
}

EngineCall::EngineCall(RequestContext& context)
    : context_(context),
      abi_{.struct_size = sizeof(puzzle_host),
           .threads = static_cast<uint32_t>(context.threads),
           .host_data = this,
           .poll = Entry<&EngineCall::Poll>,
           .seconds_left = Entry<&EngineCall::SecondsLeft>,
           .lower_bound = Entry<&EngineCall::LowerBound>,
           .upper_bound = Entry<&EngineCall::UpperBound>,
           .best_solution = Entry<&EngineCall::BestSolution>,
           .report_lower_bound = Entry<&EngineCall::ReportLowerBound>,
           .report_solution = Entry<&EngineCall::ReportSolution>,
           .report_progress = Entry<&EngineCall::ReportProgress>,
           .report_error = Entry<&EngineCall::ReportError>,
           .reserve = Entry<&EngineCall::Reserve>,
           .release = Entry<&EngineCall::Release>,
           .parallel_for = Entry<&EngineCall::ParallelFor>,
           .table = Entry<&EngineCall::Table>} {}

EngineCall::~EngineCall() {
  if (reserved_bytes_ > 0) context_.Release(reserved_bytes_);
}

bool EngineCall::Run(const char* kind, const char* name,
                     absl::FunctionRef<puzzle_status(const puzzle_host*)> call) {
  Scheduler::SetEngineName(name);
  const puzzle_status status = call(&abi_);
  Scheduler::SetEngineName("");
  uint64_t table_bytes = 0;
  for (const auto& table : tables_) table_bytes += table->size;
  context_.NoteTables(table_bytes);
  if (fault_.empty() && status != PUZZLE_OK && status != PUZZLE_OUT_OF_MEMORY) {
    fault_ = engines_message_.empty() ? "it gave no reason" : engines_message_;
  }
  if (fault_.empty()) return status == PUZZLE_OK && !host_ran_out_of_memory_;
  throw Failure(kEngineFailed, fmt::format("the {} {} failed: {}", kind, name, fault_));
}

bool EngineCall::Poll(uint64_t nodes) {
  if (!context_.Poll(nodes) || !GoesOn()) stopped_ = true;
  return !stopped_;
}

void EngineCall::ReportError(const char* message) {
  const std::scoped_lock lock(mutex_);
  engines_message_ = Quoted(message != nullptr ? message : "", 200);
}

bool EngineCall::Reserve(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!context_.Reserve(bytes)) return false;
  reserved_bytes_ += bytes;
  return true;
}

void EngineCall::Release(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  bytes = std::min(bytes, reserved_bytes_);
  reserved_bytes_ -= bytes;
  context_.Release(bytes);
}

void EngineCall::ParallelFor(uint64_t count, puzzle_task task, void* argument) {
  context_.runtime().scheduler.ParallelFor(
      count, context_.threads, stopped_,
      [=](uint64_t index, int worker) { task(argument, index, worker); });
}

const void* EngineCall::Table(const puzzle_table* engines_table, puzzle_table_mode mode) {
  const puzzle_table table = ReadAbiStruct(*engines_table);
  if (table.key == nullptr) throw Failure(kEngineFailed, "its table lacks struct_size or a key");
  std::unique_lock lock(mutex_);
  // A table that this call holds stays its own, even if it has been deleted since.
  for (const auto& held : tables_) {
    if (held->size == table.size && held->key == table.key) return held->bytes.data();
  }
  if (!builder_ && mode == PUZZLE_TABLE_BUILD) builder_ = std::make_shared<Caller>();
  const std::shared_ptr<Caller> builder = builder_;
  lock.unlock();
  TableStore::Handle found = mode == PUZZLE_TABLE_WAIT
                                 ? WaitForTable(table)
                                 : context_.runtime().tables.Get(table, mode, builder);
  if (!found) return nullptr;
  lock.lock();
  if (std::ranges::count(tables_, found) == 0) tables_.push_back(found);
  return found->bytes.data();
}

TableStore::Handle EngineCall::WaitForTable(const puzzle_table& table) {
  // A second attempt follows a build that gave way to other tables, or whose table was deleted.
  constexpr int kAttempts = 2;
  TableStore& store = context_.runtime().tables;
  OnWait(table.key);
  TableStore::State state;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (auto found = store.Get(table, PUZZLE_TABLE_WAIT)) return found;
    const bool is_settled = context_.WaitUntil([&] {
      state = store.StateOf(table.key);
      return state.table || !state.is_busy || !GoesOn();
    });
    if (state.table || state.is_busy || !is_settled) return state.table;
  }
  table_failure_ = state.failure;
  return nullptr;
}

}  // namespace puzzle::daemon
