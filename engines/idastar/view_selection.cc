#include "engines/idastar/view_selection.h"

#include <cmath>

namespace puzzle::idastar {
namespace {

// These are rough fits to runs on seeded 4x4 and 5x5 boards.
constexpr double kMinNodesToCompare = 10'000;
constexpr double kMinNodesToSelect = 1'000'000;
constexpr double kGrowthToRunAgain = 2.5;  // Iterations grow more slowly on thin boards.
// Trying each view once, and trying the outcome, may take these shares of the iteration.
constexpr double kShareOfOneRanking = 0.02;
constexpr double kShareOfOneTrial = 0.04;
// Longer trials choose only a little better. So above this many nodes, they grow by the square
// root.
constexpr double kNodesForFullShares = 5e7;
constexpr double kCostOfFurtherView = 0.2;  // About half of the nodes reach a further view.
// A rival that takes this many times the nodes is left alone until they have grown this much.
constexpr double kFarBehind = 3, kGrowthToTryRivalAgain = 30;

double Cost(uint64_t nodes, size_t views) { return nodes * (1 + kCostOfFurtherView * (views - 1)); }

PatternTree FirstTree(const Position& position, const Views& views, Automaton automaton,
                      Direction direction, std::span<const Move> path = {}) {
  const PieceCells board(position);
  ViewStates states = LookUp(board, {views.data(), std::min<size_t>(views.size(), 2)});
  if (states.back().heuristic > states.front().heuristic) std::ranges::reverse(states);
  return {board, states, automaton, direction, path};
}

double TrialNodes(double share, double nodes) {
  return share * std::min(nodes, std::sqrt(nodes * kNodesForFullShares));
}

// Returns the highest threshold up to the given one whose iteration has at most `nodes`.
int ShallowThreshold(const NodeForecast& forecast, int threshold, double nodes) {
  while (threshold > 0 && forecast.Nodes(threshold) > nodes) threshold -= 2;
  return threshold;
}

}  // namespace

ViewSelection::ViewSelection(const Position& position, Tier& tier, const TierTables& tables,
                             Host host, const PollFunction& poll, std::span<const Move> path)
    : position_(position),
      tier_(tier),
      tables_(tables),
      host_(host),
      poll_(poll),
      tree_(FirstTree(position, tables.views, tables_.automaton, Direction::kForward, path)),
      run_due_(kMinNodesToCompare),
      rival_due_(path.empty() ? 0 : HUGE_VAL) {}

uint64_t ViewSelection::CountNodes(const PatternTree& tree, int threshold,
                                   uint64_t max_nodes) const {
  Iteration iteration(host_, poll_, {threshold}, max_nodes);
  iteration.Run(tree);
  return iteration.nodes();
}

// Sorts the candidates by the nodes of an iteration with each added to the chosen views.
void ViewSelection::Rank(const PatternTree& tree, std::vector<Candidate>& candidates,
                         const ViewStates& chosen, int threshold) const {
  // A count stops at this multiple of the best so far. The first ranking needs only its winner,
  // because a view that is weak alone may be a good second.
  const uint64_t cap_factor = chosen.empty() ? 1 : 2;
  std::atomic<uint64_t> cap = Iteration::kNoCap;
  host_.ParallelFor(candidates.size(), [&](uint64_t index, int) {
    Candidate& candidate = candidates[index];
    ViewStates states = chosen;
    states.push_back(candidate.state);
    candidate.nodes = CountNodes(tree.WithViews(states), threshold, cap);
    cap = std::min(cap.load(), cap_factor * candidate.nodes);  // A lost update only wastes time.
  });
  std::ranges::sort(candidates, {}, [](const Candidate& c) { return std::pair(c.nodes, c.index); });
}

// Picks up to kMaxViews of `views` by greedy forward selection.
PatternTree ViewSelection::WithBestViews(const PatternTree& tree, const Views& views,
                                         int threshold) const {
  std::vector<Candidate> candidates;
  for (const View& view : views) {
    candidates.push_back({LookUp(tree.board(), {&view, 1}).front(), candidates.size()});
    if (!poll_(0)) return tree;
  }
  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::pair(-c.state.heuristic, c.index); });
  threshold = std::max(threshold, candidates.front().state.heuristic);

  // Two views are always taken. After that, each ranking drops the worse half of the candidates.
  ViewStates chosen;
  for (uint64_t nodes = 0; chosen.size() < kMaxViews && !candidates.empty();) {
    Rank(tree, candidates, chosen, threshold);
    const Candidate& best = candidates.front();
    const bool helps = Cost(best.nodes, chosen.size() + 1) < Cost(nodes, chosen.size());
    if (chosen.size() >= 2 && !helps) break;
    chosen.push_back(best.state);
    nodes = best.nodes;
    candidates.erase(candidates.begin());
    if (chosen.size() >= 2) {
      candidates.erase(candidates.end() - candidates.size() / 2, candidates.end());
    }
  }
  return tree.WithViews(chosen);
}

// Returns the tree with views that are chosen anew, if the iteration is long and there is a choice.
std::optional<PatternTree> ViewSelection::Reselect(const PatternTree& tree, int threshold,
                                                   const NodeForecast& forecast) const {
  const double nodes = forecast.Nodes(threshold);
  if (nodes < kMinNodesToSelect) return std::nullopt;
  const Views views = tier_.CollectViews(tables_, host_, tree.board().blank_home, Tier::kAllViews,
                                         nodes * PatternTree::kSecondsPerNode);
  if (views.size() <= std::min<size_t>(tree.views().size(), 2)) return std::nullopt;
  const double nodes_each = TrialNodes(kShareOfOneRanking, nodes) / views.size();
  return WithBestViews(tree, views, ShallowThreshold(forecast, threshold, nodes_each));
}

// Returns whether a rival is to be tried before an iteration of so many nodes.
bool ViewSelection::HasRival(double nodes) {
  if (nodes < rival_due_) return false;
  if (rival_) return true;
  const Position inverse = Inverse(position_);
  const Views views = tier_.CollectViews(tables_, host_, inverse.blank_home, 2,
                                         nodes * PatternTree::kSecondsPerNode);
  if (!views.empty()) rival_ = FirstTree(inverse, views, tables_.automaton, Direction::kBackward);
  return rival_.has_value();
}

void ViewSelection::Run(int threshold, NodeForecast& forecast) {
  const double nodes = forecast.Nodes(threshold);
  if (nodes < run_due_) return;
  run_due_ = kGrowthToRunAgain * nodes;
  const std::optional<PatternTree> reselected = Reselect(tree_, threshold, forecast);
  const bool has_rival = HasRival(nodes);
  if (!reselected && !has_rival) return;

  // Each tree is tried at one threshold, and trades places with the present one if it costs less. A
  // challenge returns the nodes of the loser.
  const int shallow = ShallowThreshold(forecast, threshold, TrialNodes(kShareOfOneTrial, nodes));
  const uint64_t old_nodes = 1 + CountNodes(tree_, shallow, Iteration::kNoCap);
  uint64_t new_nodes = old_nodes;
  const auto challenge = [&](PatternTree& other) {
    const uint64_t count = 1 + CountNodes(other, shallow, kFarBehind * new_nodes);
    if (Cost(count, other.views().size()) >= Cost(new_nodes, tree_.views().size())) return count;
    std::swap(tree_, other);
    return std::exchange(new_nodes, count);
  };
  if (std::optional<PatternTree> other = reselected) challenge(*other);
  if (has_rival) {
    if (auto better = Reselect(*rival_, threshold, forecast)) rival_ = std::move(better);
    const uint64_t losers_nodes = challenge(*rival_);
    if (losers_nodes > kFarBehind * new_nodes) rival_due_ = kGrowthToTryRivalAgain * nodes;
  }

  // Shallow iterations overstate the gain, so only its square root is expected.
  const double gain = std::sqrt(static_cast<double>(new_nodes) / old_nodes);
  forecast.Scale(gain);
  run_due_ *= gain;
}

}  // namespace puzzle::idastar
