#include "engines/idastar/solver.h"

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/proof.h"
#include "engines/idastar/view_selection.h"
#include "engines/puzzle/distance.h"

namespace puzzle::idastar {
namespace {

void ProveWithTables(const Position& position, Tier& tier, const TierTables& tables, Host host,
                     const PollFunction& poll, Strategy strategy) {
  ViewSelection selection(position, tier, tables, host, poll, strategy.path);
  strategy.improve_tree = std::bind_front(&ViewSelection::Run, &selection);
  Prove(selection.tree(), host, poll, strategy);
}

// Most boards past 25 cells are beyond any table. Their attempts must not start a long build, which
// would take its time from the engine that shortens their solutions.
bool IsStrongTierWasted(const Position& position, const std::deque<Tier>& tiers, Host host,
                        const Strategy& strategy) {
  constexpr int kAlwaysWorthIt = 25;
  constexpr double kHopelessFactor = 1000;
  return !tiers.empty() && position.size.cells() > kAlwaysWorthIt && strategy.may_give_up &&
         SecondsWithStrongTier(position.size, LinearConflictDistance(position)) >
             kHopelessFactor * host.SecondsLeft();
}

// Returns whether it was stopped by the arrival of a stronger tier.
bool SolveWithBestTier(const Position& position, std::deque<Tier>& tiers, Host host,
                       const Strategy& strategy) {
  const int home = position.blank_home;
  int best = static_cast<int>(tiers.size()) - 1;
  std::optional<TierTables> tables;
  while (best >= 0 && !(tables = tiers[best].Get(host, home, PUZZLE_TABLE_PEEK))) --best;
  if (tables && tiers[best].IsExact()) {
    const Moves moves = ReadSolution(PieceCells(position), tables->views.front());
    host.ReportSolution(moves);
    host.ReportLowerBound(static_cast<int>(moves.size()));
    host.Poll(moves.size());
    return false;
  }

  // Each poll charges the search's time to the stronger tiers, and stops it if one has arrived.
  const double seconds_per_node =
      tables ? PatternTree::kSecondsPerNode : ConflictTree::kSecondsPerNode;
  const size_t wanted_tiers = tiers.size() - IsStrongTierWasted(position, tiers, host, strategy);
  std::atomic<bool> arrived = false;
  const PollFunction poll = [&](uint64_t nodes) {
    for (size_t i = best + 1; i < wanted_tiers && nodes > 0 && !arrived; ++i) {
      const puzzle_table_mode mode = tiers[i].acquisition(home).Charge(nodes * seconds_per_node);
      if (tiers[i].Get(host, home, mode)) arrived = true;
    }
    return host.Poll(nodes) && !arrived;
  };
  if (tables) ProveWithTables(position, tiers[best], *tables, host, poll, strategy);
  if (!tables || host.LowerBound() > NodeStack::kMaxDepth) {
    Prove(ConflictTree(position), host, poll, strategy);
  }
  return arrived;
}

}  // namespace

double SecondsWithStrongTier(Size size, int conflict_distance) {
  // Each move of that distance multiplies the nodes by a growth factor. These are rough fits to
  // seeded boards, which lie within about 30 times of them.
  constexpr double kGrowthTo16Cells = 1.26, kGrowthPast16Cells = 1.29;
  const double growth = size.cells() <= 16 ? kGrowthTo16Cells : kGrowthPast16Cells;
  return PatternTree::kSecondsPerNode * std::pow(growth, conflict_distance);
}

void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy) {
  while (SolveWithBestTier(position, tiers, host, strategy) && host.Poll()) {
  }
}

}  // namespace puzzle::idastar
