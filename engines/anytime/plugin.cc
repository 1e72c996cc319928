// The plugin's entry.
#include "engines/anytime/placer.h"
#include "engines/api/host.h"

namespace puzzle {
namespace {

double Estimate(const puzzle_problem* problem, const puzzle_host* /*host*/) {
  // Placing tiles takes about 4/3 (width + height) moves each.
  return 2e-5 + 6e-8 * problem->width * problem->height * (problem->width + problem->height);
}

puzzle_status Solve(const puzzle_problem* problem, const puzzle_host* abi) {
  return Guarded(abi, [&] {
    const Host host(abi);
    Trail trail(Position::From(*problem));
    const int home = trail.position().blank_home;
    if (trail.size().height == 1) {
      while (trail.blank() != home) trail.Slide(trail.blank() < home ? Move::kRight : Move::kLeft);
    } else {
      const Peeling peeling(trail.size(), home);
      if (!Placer(peeling, trail).Place(trail.size().cells(), host)) return;
    }
    host.ReportSolution(trail.moves());
  });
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
