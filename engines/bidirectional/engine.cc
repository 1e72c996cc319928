// Breadth-first search from the board and from the goal, until the two meet. Each side goes only
// half as deep, so it sees about the square root of the boards that one side alone would.
#include "engines/api/host.h"
#include "engines/flood/flood.h"

namespace puzzle::flood {
namespace {

double Estimate(const puzzle_problem* problem, const puzzle_host* host) {
  return 2 * FloodSeconds(*problem, Host(host).LowerBound(), 0.5);
}

puzzle_status Solve(const puzzle_problem* problem, const puzzle_host* host) {
  const auto cheaper_side = [](const auto& flood) {
    return flood.layer_size(Side::kGoal) < flood.layer_size(Side::kStart) ? Side::kGoal
                                                                          : Side::kStart;
  };
  return Guarded(host, [&] { SolveByFlooding(Host(host), *problem, cheaper_side); });
}

}  // namespace
}  // namespace puzzle::flood

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "bidirectional",
    .description = "Breadth-first search from both ends",
    .capabilities = PUZZLE_PROVES_SHORTEST | puzzle::kAllFeatures,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::flood::Estimate,
    .solve = puzzle::flood::Solve,
    .min_memory = puzzle::flood::MinMemory,
};
