#include "engines/idastar/view_selection.h"

#include <cmath>

namespace puzzle::idastar {
namespace {

// These are rough fits to runs on 5x5 boards, by a tool that is not in the repository.
constexpr double kMinNodesToSelect = 200'000;
constexpr double kGrowthToSelectAgain = 2.5;  // Iterations grow more slowly on thin boards.
constexpr double kShareOfOneRanking = 0.05;   // A ranking may take this share of the iteration.
constexpr double kCostOfFurtherView = 0.4;    // Fewer than half of the nodes reach a further view.

double Cost(uint64_t nodes, size_t views) { return nodes * (1 + kCostOfFurtherView * (views - 1)); }

ViewStates FirstTwo(const Position& position, std::span<const View> views) {
  ViewStates states = LookUp(position, views.first(std::min<size_t>(views.size(), 2)));
  if (states.back().heuristic() > states.front().heuristic()) std::ranges::reverse(states);
  return states;
}

}  // namespace

ViewSelection::ViewSelection(const Position& position, std::span<const View> views,
                             Automaton automaton, Host host, const PollFunction& poll)
    : position_(position),
      host_(host),
      poll_(poll),
      tree_(FirstTwo(position, views), automaton, position.FindBlank()) {}

bool ViewSelection::IsDue(double nodes) const {
  return nodes > std::max(kMinNodesToSelect, kGrowthToSelectAgain * nodes_at_last_run_);
}

uint64_t ViewSelection::CountNodes(const PatternTree& tree, int threshold,
                                   uint64_t max_nodes) const {
  Iteration iteration(host_, poll_, {threshold}, max_nodes);
  iteration.Run(tree);
  return iteration.nodes();
}

// Sorts the candidates by the nodes of an iteration with each added to the chosen views.
void ViewSelection::Rank(std::vector<Candidate>& candidates, const ViewStates& chosen,
                         int threshold) const {
  // A count stops at this multiple of the best so far. The first ranking needs only its winner,
  // because a view that is weak alone may be a good second.
  const uint64_t cap_factor = chosen.empty() ? 1 : 2;
  std::atomic<uint64_t> cap = Iteration::kNoCap;
  host_.ParallelFor(candidates.size(), [&](uint64_t index, int) {
    Candidate& candidate = candidates[index];
    ViewStates states = chosen;
    states.push_back(candidate.state);
    candidate.nodes = CountNodes(tree_.WithViews(states), threshold, cap);
    cap = std::min(cap.load(), cap_factor * candidate.nodes);  // A lost update only wastes time.
  });
  std::ranges::sort(candidates, {}, [](const Candidate& c) { return std::pair(c.nodes, c.index); });
}

void ViewSelection::Run(std::span<const View> views, int threshold, NodeForecast& forecast) {
  const double nodes = forecast.Nodes(threshold);
  std::vector<Candidate> candidates;
  for (const View& view : views) {
    candidates.push_back({LookUp(position_, {&view, 1}).front(), candidates.size()});
    if (!poll_(0)) return;
  }
  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::pair(-c.state.heuristic(), c.index); });
  while (threshold > candidates.front().state.heuristic() &&
         forecast.Nodes(threshold) * views.size() > kShareOfOneRanking * nodes) {
    threshold -= 2;
  }
  const uint64_t old_nodes = CountNodes(tree_, threshold, Iteration::kNoCap);

  // Two views are always taken. After that, each ranking drops the worse half of the candidates.
  ViewStates chosen;
  uint64_t new_nodes = 0;
  while (chosen.size() < kMaxViews && !candidates.empty()) {
    Rank(candidates, chosen, threshold);
    const Candidate& best = candidates.front();
    const bool helps = Cost(best.nodes, chosen.size() + 1) < Cost(new_nodes, chosen.size());
    if (chosen.size() >= 2 && !helps) break;
    chosen.push_back(best.state);
    new_nodes = best.nodes;
    candidates.erase(candidates.begin());
    if (chosen.size() >= 2)
      candidates.erase(candidates.end() - candidates.size() / 2, candidates.end());
  }
  nodes_at_last_run_ = nodes;
  if (Cost(new_nodes, chosen.size()) >= Cost(old_nodes, tree_.view_count())) return;
  tree_ = tree_.WithViews(chosen);
  // Shallow iterations overstate the gain, so only its square root is expected.
  const double gain = std::sqrt(static_cast<double>(new_nodes) / old_nodes);
  forecast.Scale(gain);
  nodes_at_last_run_ *= gain;
}

}  // namespace puzzle::idastar
