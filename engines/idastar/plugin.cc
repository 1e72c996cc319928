// The entry point of idastar.so.

#include <cmath>

#include "engines/idastar/solver.h"

namespace puzzle::idastar {
namespace {

std::deque<Tier>& TiersOf(const Position& position) {
  return TiersFor(position.size, position.blank_home);
}

double OnEstimate(const puzzle_problem* problem, const puzzle_host* host) {
  try {
    const Position position = Position::From(*problem);
    return EstimateSeconds(position, TiersOf(position), Host(host));
  } catch (const std::exception&) {
    return HUGE_VAL;
  }
}

puzzle_status OnSolve(const puzzle_problem* problem, const puzzle_host* host) {
  const puzzle_status status = Guarded(host, [&] {
    const Position position = Position::From(*problem);
    Solve(position, TiersOf(position), Host(host),
          {.may_give_up = (problem->flags & PUZZLE_MAY_GIVE_UP) != 0});
  });
  if (status != PUZZLE_OUT_OF_MEMORY || host->threads == 1) return status;
  // The host has set aside the memory for one thread, so the search resumes with only one.
  puzzle_host serial = *host;
  serial.threads = 1;
  serial.parallel_for = [](const puzzle_host* self, uint64_t count, puzzle_task task, void* data) {
    for (uint64_t i = 0; i < count && self->poll(self, 0); ++i) task(data, i, 0);
  };
  return OnSolve(problem, &serial);
}

puzzle_status OnPrepare(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] { Prepare(TiersOf(Position::From(*problem)), Host(host)); });
}

uint64_t OnMinMemory(const puzzle_problem* problem) { return MinMemory(SizeOf(*problem)); }

}  // namespace
}  // namespace puzzle::idastar

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "idastar",
    .description = "IDA* with pattern tables up to 25 cells, and with linear conflicts beyond",
    .capabilities = PUZZLE_PROVES_SHORTEST,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::idastar::OnEstimate,
    .solve = puzzle::idastar::OnSolve,
    .prepare = puzzle::idastar::OnPrepare,
    .min_memory = puzzle::idastar::OnMinMemory,
};
