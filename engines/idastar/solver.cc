#include "engines/idastar/solver.h"

#include <cmath>

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/pattern_tree.h"
#include "engines/puzzle/distance.h"

namespace puzzle {
namespace {

using TierIterator = std::deque<Tier>::iterator;

// Deepens until one of the `stronger` tiers arrives, and returns whether one has.
bool DeepenUntilOutdated(const Tree& tree, TierIterator stronger, TierIterator end, Host host,
                         const Strategy& strategy, PollFunction& poll) {
  std::atomic<bool> outdated = false;
  poll = [&](uint64_t nodes) {
    for (auto tier = stronger; tier != end && nodes > 0 && !outdated; ++tier) {
      if (tier->Miss(host, nodes * tree.SecondsPerNode())) outdated = true;
    }
    return host.Poll(nodes) && !outdated;
  };
  Deepen(tree, host, poll, strategy);
  return outdated && host.Poll();
}

bool SolveWithBestTier(const Position& position, std::deque<Tier>& tiers, Host host,
                       Strategy strategy) {
  PollFunction poll;
  for (auto stronger = tiers.end(); stronger != tiers.begin(); --stronger) {
    Tier& tier = stronger[-1];
    if (tier.IsExact()) {
      const std::optional<PatternTable> table = tier.PeekExact(host);
      if (!table) continue;
      const Moves moves = ReadSolution(position, *table);
      host.ReportSolution(moves);
      host.ReportLowerBound(static_cast<int>(moves.size()));
      host.Poll(moves.size());
      return false;
    }
    const std::optional<Tables> tables = tier.Get(host, PUZZLE_TABLE_PEEK);
    if (!tables) continue;
    std::array<ViewState, 8> states;
    std::array<RootView, 2> roots;
    const size_t count = std::min<size_t>(2, tables->views.size());
    LookUp(position, std::span(tables->views).first(count), states.data());
    for (size_t i = 0; i < count; ++i) roots[i] = {tables->views[i], states[i]};
    if (count == 2 && states[1].estimate() > states[0].estimate()) std::swap(roots[0], roots[1]);
    PatternTree tree({roots.data(), count}, tables->automaton, position.FindBlank());
    return DeepenUntilOutdated(tree, stronger, tiers.end(), host, strategy, poll);
  }
  return DeepenUntilOutdated(ConflictTree(position), tiers.begin(), tiers.end(), host, strategy,
                             poll);
}

}  // namespace

void Solve(const Position& position, std::deque<Tier>& tiers, Host host, Strategy strategy) {
  while (SolveWithBestTier(position, tiers, host, strategy)) {
  }
}

double EstimateSeconds(const Position& position, std::deque<Tier>& tiers, Host host) {
  if (!tiers.empty() && tiers.back().IsExact()) return tiers.back().PeekExact(host) ? 0 : 1e-4;
  const double digits_per_move = tiers.empty() ? 0.15 : position.size.cells() <= 16 ? 0.11 : 0.125;
  return 1e-5 + 1e-8 * std::pow(10, digits_per_move * LinearConflictDistance(position));
}

void Prepare(std::deque<Tier>& tiers, Host host) {
  for (Tier& tier : tiers) {
    if (!tier.Prepare(host) && host.Poll()) throw std::bad_alloc();
  }
}

}  // namespace puzzle
