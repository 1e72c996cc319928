#include "daemon/solving/prepare.h"

#include <deque>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {
namespace {

// The host of an engine's `prepare`. It lists the tables that the engine waits for.
class PrepareCall final : public EngineCall {
 public:
  PrepareCall(RequestContext& context, std::vector<std::string>& keys,
              absl::FunctionRef<void()> on_poll)
      : EngineCall(context), keys_(keys), on_poll_(on_poll) {}

  void Prepare(const Engine& engine, const puzzle_problem& problem) {
    const bool fits =
        Run("engine", engine.name, [&](auto* host) { return engine.prepare(&problem, host); });
    if (table_failure_) std::rethrow_exception(table_failure_);
    if (fits || context_.Reached() != Limit::kNone) return;
    throw Failure(kOutOfMemory, "the tables do not fit puzzled's --memory-limit");
  }

 private:
  bool GoesOn() override { return on_poll_(), true; }
  void OnWait(const char* key) override { keys_.emplace_back(key); }

  std::vector<std::string>& keys_;
  const absl::FunctionRef<void()> on_poll_;
};

}  // namespace

std::vector<TableInfo> Prepare(RequestContext& context, const Conditions& conditions,
                               const TableWatcher& watcher) {
  const TableStore& store = context.runtime().tables;
  std::vector<std::string> keys;
  const auto list = [&] {
    std::vector<TableInfo> tables = store.List(/*read_folder=*/false);
    const auto place = [&](const TableInfo& table) { return std::ranges::find(keys, table.key); };
    std::erase_if(tables, [&](const TableInfo& table) { return place(table) == keys.end(); });
    std::ranges::sort(tables, {}, place);
    return tables;
  };
  const auto on_poll = [&] { watcher(list); };

  const Position position = Canonicalize(conditions.goal.Example(), conditions.goal).position;
  const puzzle_problem problem = ToProblem(position, conditions.metric);
  const Engine* engine = conditions.engine;
  std::deque<PrepareCall> calls;  // Each holds its tables, so that no later one evicts them.
  for (const Engine& each : context.runtime().registry.engines()) {
    if ((engine && &each != engine) || !each.prepare || !Takes(each, problem)) continue;
    calls.emplace_back(context, keys, on_poll).Prepare(each, problem);
  }
  // The tables are in memory now, but may still be on their way to the disk.
  context.WaitUntil([&] {
    return std::ranges::none_of(keys, [&](auto& key) { return store.StateOf(key).is_busy; });
  });
  if (context.Reached() == Limit::kShutdown) throw ShuttingDown();
  if (context.Reached() == Limit::kNone) return list();
  throw Failure(kDeadline, "the tables are not ready yet; call again, or with no deadline");
}

}  // namespace puzzle::daemon
