// The entry point of anytime.so.
#include "engines/anytime/class_solver.h"
#include "engines/anytime/shortener.h"
#include "engines/api/problem.h"

namespace puzzle::anytime {
namespace {

// Boards and positions take no allocator, so Solve reserves room for as many as exist at once. The
// lists that assign homes to the tiles of a goal with classes take the room of many more.
uint64_t BoardBytes(const puzzle_problem& problem) {
  constexpr int kCopies = 12, kCopiesWithClasses = 80;
  const int copies = (problem.flags & PUZZLE_CLASSES) != 0 ? kCopiesWithClasses : kCopies;
  return copies * SizeOf(problem).cells() * sizeof(uint16_t);
}

double Estimate(const puzzle_problem* problem, const puzzle_host* /*host*/) {
  // The constructive solver takes about 4/3 (width + height) moves for each tile.
  constexpr double kSetUpSeconds = 2e-5, kSecondsPerMove = 4.5e-8;
  const Size size = SizeOf(*problem);
  return kSetUpSeconds + kSecondsPerMove * size.cells() * 4 / 3 * (size.width + size.height);
}

uint64_t MinMemory(const puzzle_problem* problem) {
  const Size size = SizeOf(*problem);
  return BoardBytes(*problem) + MaxFirstLength(size) + RunBytes(size, kFirstWidth);
}

puzzle_status Solve(const puzzle_problem* problem, const puzzle_host* abi) {
  return Guarded(abi, [&] {
    const Host host(abi);
    const Reservation boards(host, BoardBytes(*problem));
    const Position position = PositionOf(*problem);
    const Metric metric = MetricOf(*problem);
    if (position.size.height == 1) return host.ReportSolution(SolveLine(position).value());
    if (position.has_classes()) return SolveWithClasses(host, position, metric);
    Reservation memory(host, MaxFirstLength(position.size));
    Moves known = host.BestSolution<Move>();
    memory.Resize(0);
    SolveAndShorten(host, position, metric, std::move(known));
  });
}

}  // namespace
}  // namespace puzzle::anytime

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "anytime",
    .description = "A solution at once on any board, then shorter ones by beam search",
    .capabilities = PUZZLE_IMPROVES_WITH_TIME | puzzle::kAllFeatures,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::anytime::Estimate,
    .solve = puzzle::anytime::Solve,
    .min_memory = puzzle::anytime::MinMemory,
};
