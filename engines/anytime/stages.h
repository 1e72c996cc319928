// The ways to solve a position once. Each needs a solvable position, and throws std::bad_alloc when
// the host refuses memory. Those that run beams also need both sides to be at least 2.
#pragma once

#include "engines/anytime/constructive_solver.h"
#include "engines/anytime/width_controller.h"

namespace puzzle::anytime {

// A level must be this wide to be worth splitting between threads.
inline constexpr int kMinWidthToSplit = 1500;
// Below this width, gathering gains more from a second thread than it loses by cutting the board.
inline constexpr int kMinWidthForOneThread = 32;

// Returns the bytes that a stage may take on one thread: its beam, with as much again for the
// paths, and the tables that have an entry for each cell.
uint64_t StageBytes(Size size, int width);

struct BeamResult {
  std::optional<BudgetVector<Move>> moves;  // It is empty if the run was stopped or failed.
  bool exhaustive = false;                  // If so, no wider beam would do better.
};

// Returns whether one beam reliably solves boards of this size.
inline bool IsSmall(Size size) { return std::max(size.width, size.height) <= 10; }

// Estimates how many levels one beam takes from a Manhattan distance to the goal.
inline double ExpectedLevels(int distance) { return 1.5 * distance + 30; }

// Makes the moves of `prefix`, and lets the constructive solver do the rest. With the class of each
// home in `classes`, it solves only that goal.
BeamResult SolveConstructively(Host host, const Position& position, std::span<const Move> prefix,
                               std::span<const uint16_t> classes = {});

// Runs one beam, scored by the network, for a solution of under `bound` moves. It is best on small
// boards and on nearly solved ones. On others it may stall, and the constructive solver finishes.
// With `classes`, as above, a ClassEvaluator takes the network's place.
BeamResult SolveDirectly(Host host, const Position& position, Metric metric,
                         const BeamBudget& budget, int bound,
                         std::span<const uint16_t> classes = {});

// Runs Gather, then Sweep, and then solves the small core that is left directly. It fails only if
// the host stops it. The board must not be small. The seed varies the gathering.
BeamResult SolveInStages(Host host, const Position& position, Metric metric,
                         const BeamBudget& budget, uint64_t seed);

// Extends the solution until tiles are near home, they stop getting nearer, or time runs out.
void Gather(Host host, PartialSolution& solution, const BeamBudget& budget, uint64_t seed);

// Extends the solution until the first `count` cells of the order are solved, which must leave at
// least five. Returns false if the host stops it first.
bool Sweep(Host host, const SolvingOrder& order, int count, PartialSolution& solution,
           const BeamBudget& budget);

}  // namespace puzzle::anytime
