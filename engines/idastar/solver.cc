#include "engines/idastar/solver.h"

#include <cmath>

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/view_race.h"
#include "engines/puzzle/distance.h"

namespace puzzle {
namespace {

using TierIterator = std::deque<Tier>::iterator;

// Polls the host for a search, charges the search's time to the stronger tiers that it lacks, and
// stops it when one of them arrives.
class Lookout {
 public:
  Lookout(Host host, TierIterator stronger, TierIterator end, double seconds_per_node)
      : poll_([=, this](uint64_t nodes) {
          for (auto tier = stronger; tier != end && nodes > 0 && !arrived_; ++tier) {
            if (tier->Miss(host, nodes * seconds_per_node)) arrived_ = true;
          }
          return host.Poll(nodes) && !arrived_;
        }) {}

  const PollFunction& poll() const { return poll_; }
  bool arrived() const { return arrived_; }

 private:
  std::atomic<bool> arrived_ = false;
  PollFunction poll_;
};

void SolveExactly(const Position& position, const PatternTable& table, Host host) {
  const Moves moves = ReadSolution(position, table);
  host.ReportSolution(moves);
  host.ReportLowerBound(static_cast<int>(moves.size()));
  host.Poll(moves.size());
}

void SearchWithTables(const Position& position, Tier& tier, const Tables& tables, Host host,
                      const PollFunction& poll, Strategy strategy) {
  ViewRace race(position, tables.views, tables.automaton, host, poll);
  strategy.improve_tree = [&](int bound, Forecast& forecast) {
    const double nodes = forecast.Nodes(bound);
    if (!race.IsDue(nodes)) return;
    const std::vector<View> views = tier.AllViews(host, nodes * PatternTree::kSecondsPerNode);
    // All of two views are always worth reading, so there is nothing to choose.
    if (views.size() > std::min<size_t>(tables.views.size(), 2)) race.Run(views, bound, forecast);
  };
  Deepen(race.tree(), host, poll, strategy);
}

// Returns whether a stronger tier has cut the search short.
bool SolveWithBestTier(const Position& position, std::deque<Tier>& tiers, Host host,
                       const Strategy& strategy) {
  for (auto stronger = tiers.end(); stronger != tiers.begin(); --stronger) {
    Tier& tier = stronger[-1];
    if (tier.IsExact()) {
      const std::optional<PatternTable> table = tier.PeekExact(host);
      if (!table) continue;
      SolveExactly(position, *table, host);
      return false;
    }
    if (const std::optional<Tables> tables = tier.Get(host, PUZZLE_TABLE_PEEK)) {
      const Lookout lookout(host, stronger, tiers.end(), PatternTree::kSecondsPerNode);
      SearchWithTables(position, tier, *tables, host, lookout.poll(), strategy);
      return lookout.arrived();
    }
  }
  const Lookout lookout(host, tiers.begin(), tiers.end(), ConflictTree::kSecondsPerNode);
  Deepen(ConflictTree(position), host, lookout.poll(), strategy);
  return lookout.arrived();
}

}  // namespace

void Solve(const Position& position, std::deque<Tier>& tiers, Host host, const Strategy& strategy) {
  while (SolveWithBestTier(position, tiers, host, strategy) && host.Poll()) {
  }
}

double EstimateSeconds(const Position& position, std::deque<Tier>& tiers, Host host) {
  constexpr double kSetUp = 1e-5;
  if (position.size.height == 1) return kSetUp;
  if (!tiers.empty() && tiers.back().IsExact() && tiers.back().PeekExact(host)) return 0;

  // Each move of the table-free bound multiplies the nodes. Real boards lie within about a factor
  // of 30 of these fits.
  const int moves = LinearConflictDistance(position);
  const double without_tables = kSetUp + ConflictTree::kSecondsPerNode * std::pow(1.45, moves);
  if (tiers.empty()) return without_tables;
  const double growth = position.size.cells() <= 16 ? 1.26 : 1.31;
  const double with_strong = kSetUp + PatternTree::kSecondsPerNode * std::pow(growth, moves);
  if (tiers.back().Get(host, PUZZLE_TABLE_PEEK)) return with_strong;
  constexpr double kQuickTablesCost = 15;
  return std::min(without_tables, tiers.front().SecondsToBuild() + kQuickTablesCost * with_strong);
}

void Prepare(std::deque<Tier>& tiers, Host host) {
  for (Tier& tier : tiers) {
    if (!tier.Prepare(host) && host.Poll()) throw std::bad_alloc();
  }
}

}  // namespace puzzle
