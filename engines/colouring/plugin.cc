// The entry point of colouring.so.
#include <random>

#include "engines/api/problem.h"
#include "engines/colouring/catalog.h"
#include "engines/colouring/iteration.h"
#include "engines/colouring/solver.h"
#include "engines/puzzle/distance.h"

namespace puzzle::colouring {
namespace {

// The first lower bound of a uniform board with the pieces and the goal of `position`.
double TypicalLowerBound(Position position, Metric metric) {
  constexpr int kSamples = 4;
  std::minstd_rand random;
  double sum = 1;
  for (int i = 0; i < kSamples; ++i) {
    std::shuffle(position.cells.begin(), position.cells.end(), random);
    sum += LowerBound(position, metric);
  }
  return sum / kSamples;
}

// Guesses the seconds that Solve takes on one thread, or returns 0 if it only has to read tables.
double OnEstimate(const puzzle_problem* problem, const puzzle_host* host) try {
  constexpr double kSetUpSeconds = 1e-5;
  // Without features, tables that add up are far stronger than these.
  if ((problem->flags & kAllFeatures) == 0) return HUGE_VAL;
  if (problem->height == 1) return 0;
  const std::vector<Ending> endings = EndingsOf(PositionOf(*problem), MetricOf(*problem));
  const Colouring& colouring = endings[0].colouring;
  if (HasExactTable(colouring)) {
    const auto is_ready = [&](const Ending& ending) {
      return Catalog::Of(ending.colouring)->Peek(Host(host)).is_exact;
    };
    return std::ranges::all_of(endings, is_ready) ? 0 : kSetUpSeconds;
  }
  if (!HasTables(colouring)) return HUGE_VAL;
  // A uniform board takes about as many nodes as the puzzle has for each entry of a table. The
  // exponent falls for a board that is nearer, as far as the first lower bound can tell.
  constexpr double kTableEntries = 1e8;
  const double nearness =
      Host(host).LowerBound() / TypicalLowerBound(PositionOf(*problem), MetricOf(*problem));
  return kSetUpSeconds + kSecondsPerNode * std::pow(CountEntries(colouring) / kTableEntries,
                                                    std::min(nearness, 1.0));
} catch (const std::exception&) {
  return HUGE_VAL;
}

puzzle_status OnSolve(const puzzle_problem* problem, const puzzle_host* abi) {
  return Guarded(abi, [&] {
    const Host host(abi);
    const Position position = PositionOf(*problem);
    const Metric metric = MetricOf(*problem);
    if (position.size.height > 1) {
      return Solve(position, metric, host, (problem->flags & PUZZLE_MAY_GIVE_UP) != 0);
    }
    const Moves moves = SolveLine(position).value();
    host.ReportSolution(moves);
    host.ReportLowerBound(Length(metric, moves));
  });
}

puzzle_status OnPrepare(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] {
    if ((problem->flags & kAllFeatures) == 0 || problem->height == 1) return;
    for (const Ending& ending : EndingsOf(PositionOf(*problem), MetricOf(*problem))) {
      if (!Catalog::Of(ending.colouring)->Prepare(Host(host)) && Host(host).Poll())
        throw std::bad_alloc();
    }
  });
}

}  // namespace
}  // namespace puzzle::colouring

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "colouring",
    .description = "Exact tables, or IDA* with tables of colourings, for slides and for classes",
    .capabilities = PUZZLE_PROVES_SHORTEST | puzzle::kAllFeatures,
    .max_cells = puzzle::colouring::kMaxCells,
    .estimate = puzzle::colouring::OnEstimate,
    .solve = puzzle::colouring::OnSolve,
    .prepare = puzzle::colouring::OnPrepare,
    .min_memory = [](const puzzle_problem*) { return puzzle::colouring::kMinIterationBytes; },
};
