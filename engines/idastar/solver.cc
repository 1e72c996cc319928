#include "engines/idastar/solver.h"

#include <cmath>

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/proof.h"
#include "engines/idastar/view_selection.h"

namespace puzzle::idastar {
namespace {

void ProveWithTables(const Position& position, Tier& tier, const TierTables& tables, Host host,
                     const PollFunction& poll, Strategy strategy) {
  ViewSelection selection(position, tables.views, tables.automaton, host, poll);
  strategy.improve_tree = [&](int threshold, NodeForecast& forecast) {
    const double nodes = forecast.Nodes(threshold);
    if (!selection.IsDue(nodes)) return;
    const Views views = tier.CollectViews(tables, host, nodes * PatternTree::kSecondsPerNode);
    // There is nothing to choose if the tree already reads every view.
    if (views.size() > std::min<size_t>(tables.views.size(), 2)) {
      selection.Run(views, threshold, forecast);
    }
  };
  Prove(selection.tree(), host, poll, strategy);
}

// Returns whether it was stopped by the arrival of a stronger tier.
bool SolveWithBestTier(const Position& position, std::deque<Tier>& tiers, Host host,
                       const Strategy& strategy) {
  int best = static_cast<int>(tiers.size()) - 1;
  std::optional<TierTables> tables;
  while (best >= 0 && !(tables = tiers[best].Get(host, PUZZLE_TABLE_PEEK))) --best;
  if (tables && tiers[best].IsExact()) {
    const Moves moves = ReadSolution(position, tables->views.front().table);
    host.ReportSolution(moves);
    host.ReportLowerBound(static_cast<int>(moves.size()));
    host.Poll(moves.size());
    return false;
  }

  // Each poll charges the search's time to the stronger tiers, and stops it if one has arrived.
  const double seconds_per_node =
      tables ? PatternTree::kSecondsPerNode : ConflictTree::kSecondsPerNode;
  std::atomic<bool> arrived = false;
  const PollFunction poll = [&](uint64_t nodes) {
    for (size_t i = best + 1; i < tiers.size() && nodes > 0 && !arrived; ++i) {
      const puzzle_table_mode mode = tiers[i].acquisition().Charge(nodes * seconds_per_node);
      if (tiers[i].Get(host, mode)) arrived = true;
    }
    return host.Poll(nodes) && !arrived;
  };
  if (tables) {
    ProveWithTables(position, tiers[best], *tables, host, poll, strategy);
  } else {
    Prove(ConflictTree(position), host, poll, strategy);
  }
  return arrived;
}

}  // namespace

void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy) {
  while (SolveWithBestTier(position, tiers, host, strategy) && host.Poll()) {
  }
}

uint64_t MinMemory(Size size) {
  const bool uses_kernel =
      patterns::HasTables(size) && size.cells() > patterns::kMaxPatternTiles + 1;
  return Iteration::kMaxSubtreesPerThread * Iteration::kBytesPerSubtree +
         (uses_kernel ? NodeStack::Bytes() : ConflictTree::Bytes(size, ConflictTree::kUsualDepth));
}

double EstimateSeconds(const Position& position, std::deque<Tier>& tiers, Host host) {
  // Each move of the linear-conflict distance multiplies the nodes by a growth factor. These are
  // rough fits, by a tool that is not in the repository. Boards lie within about 30 times of them.
  constexpr double kGrowthWithoutTables = 1.45, kGrowthTo16Cells = 1.26, kGrowthTo25Cells = 1.31;
  constexpr double kSetUpSeconds = 1e-5, kSlowdownOfQuickTier = 15;
  if (position.size.height == 1) return kSetUpSeconds;
  const bool has_strong = !tiers.empty() && tiers.back().Get(host, PUZZLE_TABLE_PEEK);
  if (has_strong && tiers.back().IsExact()) return 0;

  const int moves = LinearConflictDistance(position);
  const double without_tables =
      kSetUpSeconds + ConflictTree::kSecondsPerNode * std::pow(kGrowthWithoutTables, moves);
  if (tiers.empty()) return without_tables;
  const double growth = position.size.cells() <= 16 ? kGrowthTo16Cells : kGrowthTo25Cells;
  const double with_strong = kSetUpSeconds + PatternTree::kSecondsPerNode * std::pow(growth, moves);
  if (has_strong) return with_strong;
  const double to_build_quick = tiers.front().acquisition().seconds_to_build();
  return std::min(without_tables, to_build_quick + kSlowdownOfQuickTier * with_strong);
}

void Prepare(std::deque<Tier>& tiers, Host host) {
  for (Tier& tier : tiers) {
    if (!tier.Prepare(host) && host.Poll()) throw std::bad_alloc();
  }
}

}  // namespace puzzle::idastar
