#include "engines/idastar/solver.h"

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

}  // namespace puzzle::idastar
