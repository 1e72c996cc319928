#include "engines/idastar/view_race.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace puzzle {
namespace {

constexpr double kLeastNodesToRace = 200'000;
// Passes grow more slowly than this on thin boards, which need not race before each.
constexpr double kGrowthToRaceAgain = 2.5;
// What one heat may cost, as a share of the pass.
constexpr double kHeatShare = 0.05;

// Relative. About half of the nodes that one view lets through reach each further one.
double Cost(uint64_t nodes, size_t views) { return nodes * (1 + 0.4 * (views - 1)); }

PatternTree FirstTree(const Position& position, std::span<const View> views, Automaton automaton) {
  const size_t count = std::min<size_t>(views.size(), 2);
  std::array<ViewState, 2> states;
  LookUp(position, views.first(count), states.data());
  std::array<RootView, 2> roots;
  for (size_t i = 0; i < count; ++i) roots[i] = {views[i], states[i]};
  if (states[1].estimate() > states[0].estimate()) std::swap(roots[0], roots[1]);
  return {{roots.data(), count}, automaton, position.FindBlank()};
}

}  // namespace

ViewRace::ViewRace(const Position& position, std::span<const View> views, Automaton automaton,
                   Host host, const PollFunction& poll)
    : position_(position),
      automaton_(automaton),
      host_(host),
      poll_(poll),
      tree_(FirstTree(position, views, automaton)) {}

bool ViewRace::IsDue(double nodes) const {
  return nodes > std::max(kLeastNodesToRace, kGrowthToRaceAgain * raced_nodes_);
}

std::vector<ViewRace::Runner> ViewRace::Enter(std::span<const View> views) const {
  std::vector<ViewState> states(views.size());
  LookUp(position_, views, states.data());
  std::vector<Runner> runners(views.size());
  for (size_t i = 0; i < views.size(); ++i) runners[i] = {{views[i], states[i]}, i};
  std::ranges::sort(runners, {}, [](const Runner& runner) {
    return std::pair(-runner.view.state.estimate(), runner.seed);
  });
  return runners;
}

uint64_t ViewRace::CountNodes(const PatternTree& tree, int bound, uint64_t cap) const {
  Pass pass(host_, poll_, Limit::Exactly(bound), cap);
  pass.Run(tree);
  return pass.nodes();
}

// Counts the nodes of the team with each runner added, and sorts the runners by that.
void ViewRace::Heat(const std::vector<RootView>& team, std::vector<Runner>& runners,
                    int bound) const {
  // A view that is weak alone may be a good second, so the first heat need only find its winner.
  const uint64_t patience = team.empty() ? 1 : 2;
  std::atomic<uint64_t> cap = Pass::kNoCap;
  host_.ParallelFor(runners.size(), [&](uint64_t index, int) {
    Runner& runner = runners[index];
    std::vector<RootView> views = team;
    views.push_back(runner.view);
    runner.nodes = CountNodes(PatternTree(views, automaton_, position_.FindBlank()), bound, cap);
    cap = std::min(cap.load(), patience * runner.nodes);  // A lost update only wastes some time.
  });
  std::ranges::sort(runners, {},
                    [](const Runner& runner) { return std::pair(runner.nodes, runner.seed); });
}

void ViewRace::Run(std::span<const View> views, int bound, Forecast& forecast) {
  const double nodes = forecast.Nodes(bound);
  std::vector<Runner> runners = Enter(views);
  const int least_bound = runners.front().view.state.estimate();
  while (bound > least_bound && forecast.Nodes(bound) * views.size() > kHeatShare * nodes) {
    bound -= 2;
  }
  const uint64_t old_nodes = CountNodes(tree_, bound, Pass::kNoCap);

  std::vector<RootView> team;
  uint64_t team_nodes = 0;
  while (team.size() < kMaxViews && !runners.empty()) {
    Heat(team, runners, bound);
    const Runner& winner = runners.front();
    if (team.size() >= 2 && Cost(winner.nodes, team.size() + 1) >= Cost(team_nodes, team.size())) {
      break;
    }
    team.push_back(winner.view);
    team_nodes = winner.nodes;
    runners.erase(runners.begin());
    if (team.size() >= 2) runners.resize((runners.size() + 1) / 2);
  }
  raced_nodes_ = nodes;
  if (Cost(team_nodes, team.size()) >= Cost(old_nodes, tree_.views())) return;
  tree_ = PatternTree(team, automaton_, position_.FindBlank());
  // Shallow passes overstate the gain.
  const double gain = std::sqrt(static_cast<double>(team_nodes) / old_nodes);
  forecast.Scale(gain);
  raced_nodes_ *= gain;
}

}  // namespace puzzle
