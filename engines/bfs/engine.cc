// Breadth-first search from the board: the plain reference, and the hungriest for memory.
#include "engines/api/host.h"
#include "engines/flood/flood.h"

namespace puzzle::flood {
namespace {

double Estimate(const puzzle_problem* problem, const puzzle_host* host) {
  return FloodSeconds(*problem, Host(host).LowerBound(), 1);
}

puzzle_status Solve(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(
      host, [&] { SolveByFlooding(Host(host), *problem, [](auto&) { return Side::kStart; }); });
}

}  // namespace
}  // namespace puzzle::flood

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "bfs",
    .description = "Breadth-first search from the board",
    .capabilities = PUZZLE_PROVES_SHORTEST | puzzle::kAllFeatures,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::flood::Estimate,
    .solve = puzzle::flood::Solve,
    .min_memory = puzzle::flood::MinMemory,
};
