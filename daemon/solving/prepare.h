// Has engines get their tables ready.
#pragma once

#include "daemon/host/registry.h"
#include "daemon/host/request_context.h"
#include "daemon/host/table_folder.h"
#include "engines/puzzle/board.h"

namespace puzzle::daemon {

// Is called often, with a function that lists the tables asked for so far.
using TableWatcher = std::function<void(absl::FunctionRef<std::vector<TableInfo>()> list)>;

// Waits until `engine`, or with null every engine, has its tables for `goal` in memory, and returns
// them. Call it in a job of the scheduler. Throws Failure if a table cannot be made.
std::vector<TableInfo> Prepare(RequestContext& context, const Board& goal, const Engine* engine,
                               const TableWatcher& watcher);

}  // namespace puzzle::daemon
