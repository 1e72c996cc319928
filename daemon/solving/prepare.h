// Has engines get their tables ready.
#pragma once

#include "daemon/host/table_folder.h"
#include "daemon/solving/search.h"

namespace puzzle::daemon {

// Is called often, with a function that lists the tables asked for so far.
using TableWatcher = std::function<void(absl::FunctionRef<std::vector<TableInfo>()> list)>;

// Waits until the engine of `conditions`, or with null every engine, has its tables for them in
// memory, and returns those. Call it in a job of the scheduler. Throws Failure if a table cannot be
// made.
std::vector<TableInfo> Prepare(RequestContext& context, const Conditions& conditions,
                               const TableWatcher& watcher);

}  // namespace puzzle::daemon
