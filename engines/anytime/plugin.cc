// The plugin's entry.
#include "engines/anytime/search.h"
#include "engines/api/host.h"

namespace puzzle {
namespace {

double Estimate(const puzzle_problem* problem, const puzzle_host* /*host*/) {
  // Placing tiles takes about 4/3 (width + height) moves each.
  return 2e-5 + 6e-8 * problem->width * problem->height * (problem->width + problem->height);
}

puzzle_status Solve(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] { SearchAnytime(Host(host), Position::From(*problem)); });
}

}  // namespace
}  // namespace puzzle

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "anytime",
    .description = "A solution at once on any board, then shorter ones by beam search",
    .capabilities = PUZZLE_IMPROVES_WITH_TIME,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::Estimate,
    .solve = puzzle::Solve,
};
