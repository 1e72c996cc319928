#include "daemon/solving/prepare.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <string>
#include <utility>

#include "daemon/host/engine_call.h"
#include "daemon/host/resources.h"

namespace puzzle::daemon {

std::vector<TableInfo> Prepare(Effort& effort, const Board& goal, const Engine* engine,
                               const std::function<void(const std::vector<TableInfo>&)>& watcher) {
  Resources& resources = effort.resources();
  std::vector<std::string> awaited;
  const auto list = [&] {
    std::vector<TableInfo> tables = resources.tables.List(false);
    const auto turn = [&](const TableInfo& table) { return std::ranges::find(awaited, table.key); };
    std::erase_if(tables, [&](const TableInfo& table) { return turn(table) == awaited.end(); });
    std::ranges::sort(tables, {}, turn);
    return tables;
  };
  std::atomic<double> reported_at = Now();
  const std::function<void()> on_poll = [&] {
    if (Now() < reported_at + 0.1) return;
    reported_at = Now();
    watcher(list());
  };

  const Position position = Canonicalize(goal, goal).position;
  const auto problem = position.To<puzzle_problem>();
  std::deque<EngineCall> calls;  // Each holds its tables, so that no later one evicts them.
  for (const Engine* next : resources.registry.engines()) {
    if (engine != nullptr && next != engine) continue;
    if (next->prepare == nullptr || std::cmp_greater(goal.size().cells(), next->max_cells))
      continue;
    EngineCall& call = calls.emplace_back(effort, std::string("the engine ") + next->name,
                                          Turn{.awaited = &awaited, .on_poll = &on_poll});
    const bool fits =
        call.Run([&](const puzzle_host* host) { return next->prepare(&problem, host); });
    if (call.missed_table()) throw Failure(*call.missed_table());
    if (effort.Reached() == Limit::kShutdown) {
      throw Failure(kShuttingDown, "the daemon is shutting down before the tables are ready");
    }
    if (effort.Reached() != Limit::kNone) {
      throw Failure(kDeadline, "the tables are not ready yet; call again, or with no deadline");
    }
    if (!fits) throw Failure(kOutOfMemory, "the tables do not fit puzzled's --memory-limit");
  }
  return list();
}

}  // namespace puzzle::daemon
