// The entry point of idastar.so.

#include <limits>

#include "engines/idastar/solver.h"

namespace puzzle {
namespace {

std::deque<Tier>& TiersOf(const Position& position) {
  return TiersFor(position.size, position.blank_home);
}

double OnEstimate(const puzzle_problem* problem, const puzzle_host* host) {
  try {
    const Position position = Position::From(*problem);
    return EstimateSeconds(position, TiersOf(position), Host(host));
  } catch (const std::exception&) {
    return std::numeric_limits<double>::infinity();
  }
}

puzzle_status OnSolve(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] {
    const Position position = Position::From(*problem);
    Solve(position, TiersOf(position), Host(host),
          {.may_give_up = (problem->flags & PUZZLE_MAY_GIVE_UP) != 0});
  });
}

puzzle_status OnPrepare(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] { Prepare(TiersOf(Position::From(*problem)), Host(host)); });
}

}  // namespace
}  // namespace puzzle

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "idastar",
    .description = "IDA* with pattern tables up to 25 cells, and with linear conflicts beyond",
    .capabilities = PUZZLE_PROVES_SHORTEST,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::OnEstimate,
    .solve = puzzle::OnSolve,
    .prepare = puzzle::OnPrepare,
};
