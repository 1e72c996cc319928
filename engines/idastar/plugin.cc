// The entry point of idastar.so.

#include <cmath>

#include "engines/api/problem.h"
#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/node_stack.h"
#include "engines/idastar/solver.h"

namespace puzzle::idastar {
namespace {

std::deque<Tier>& TiersOf(const puzzle_problem& problem) { return TiersFor(SizeOf(problem)); }

// Guesses the seconds that Solve takes on one thread, or returns 0 if it only has to read a table.
double OnEstimate(const puzzle_problem* problem, const puzzle_host* host) try {
  // Each move of the linear-conflict distance multiplies the nodes by about this.
  constexpr double kGrowthWithoutTables = 1.45;
  constexpr double kSetUpSeconds = 1e-5, kSlowdownOfQuickTier = 15;
  const Position position = PositionOf(*problem);
  std::deque<Tier>& tiers = TiersOf(*problem);
  if (position.size.height == 1) return kSetUpSeconds;
  const bool has_strong =
      !tiers.empty() && tiers.back().Get(Host(host), problem->blank_home, PUZZLE_TABLE_PEEK);
  if (has_strong && tiers.back().IsExact()) return 0;

  const int moves = LinearConflictDistance(position);
  const double without_tables =
      kSetUpSeconds + ConflictTree::kSecondsPerNode * std::pow(kGrowthWithoutTables, moves);
  if (tiers.empty()) return without_tables;
  const double with_strong = kSetUpSeconds + SecondsWithStrongTier(position.size, moves);
  if (has_strong) return with_strong;
  const double to_build_quick = tiers.front().acquisition(position.blank_home).seconds_to_build();
  return std::min(without_tables, to_build_quick + kSlowdownOfQuickTier * with_strong);
} catch (const std::exception&) {
  return HUGE_VAL;
}

puzzle_status OnSolve(const puzzle_problem* problem, const puzzle_host* host) {
  const puzzle_status status = Guarded(host, [&] {
    Solve(PositionOf(*problem), TiersOf(*problem), Host(host),
          {.may_give_up = (problem->flags & PUZZLE_MAY_GIVE_UP) != 0, .path = PathOf(*problem)});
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

puzzle_status OnDistances(const puzzle_problem* problem, const puzzle_host* host,
                          const uint8_t* moves, uint32_t count, uint32_t* distances) {
  return Guarded(host, [&] {
    std::deque<Tier>& tiers = TiersOf(*problem);
    if (tiers.empty() || !tiers.back().IsExact()) return;
    const auto tables = tiers.back().Get(Host(host), problem->blank_home, PUZZLE_TABLE_PEEK);
    if (!tables) return;
    ReadDistances(PieceCells(PositionOf(*problem)), tables->views.front(),
                  {reinterpret_cast<const Move*>(moves), count}, distances);
  });
}

// Waits for every table that the budget can hold. It is out of memory if that leaves out a tier.
puzzle_status OnPrepare(const puzzle_problem* problem, const puzzle_host* host) {
  return Guarded(host, [&] {
    for (Tier& tier : TiersOf(*problem)) {
      if (!tier.Prepare(Host(host), problem->blank_home) && Host(host).Poll())
        throw std::bad_alloc();
    }
  });
}

// Returns the bytes that Solve reserves on one thread. Only a very deep search takes more.
uint64_t OnMinMemory(const puzzle_problem* problem) {
  const Size size = SizeOf(*problem);
  const bool uses_kernel =
      patterns::HasTables(size) && size.cells() > patterns::kMaxPatternTiles + 1;
  return Iteration::kMaxSubtreesPerThread * Iteration::kBytesPerSubtree +
         (uses_kernel ? NodeStack::Bytes() : ConflictTree::Bytes(size, ConflictTree::kUsualDepth));
}

}  // namespace
}  // namespace puzzle::idastar

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "idastar",
    .description = "IDA* with pattern tables up to 64 cells, and with linear conflicts beyond",
    .capabilities = PUZZLE_PROVES_SHORTEST,
    .max_cells = puzzle::kMaxSide * puzzle::kMaxSide,
    .estimate = puzzle::idastar::OnEstimate,
    .solve = puzzle::idastar::OnSolve,
    .prepare = puzzle::idastar::OnPrepare,
    .min_memory = puzzle::idastar::OnMinMemory,
    .distances = puzzle::idastar::OnDistances,
};
