// Has engines get their tables ready.
#pragma once

#include <functional>
#include <vector>

#include "daemon/host/effort.h"
#include "daemon/host/registry.h"
#include "daemon/host/table_folder.h"
#include "engines/puzzle/board.h"

namespace puzzle::daemon {

// Waits until `engine`, or with null every engine, has its tables for `goal` in memory, and returns
// them. Meanwhile tells `watcher` of those asked for so far, ten times a second. Call it in a job
// of the scheduler. Throws Failure if a table cannot be made.
std::vector<TableInfo> Prepare(Effort& effort, const Board& goal, const Engine* engine,
                               const std::function<void(const std::vector<TableInfo>&)>& watcher);

}  // namespace puzzle::daemon
