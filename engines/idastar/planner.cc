#include "engines/idastar/planner.h"

#include <cmath>

namespace puzzle::idastar {
namespace {

// The constants of this file are rough fits to runs on 4x4 and 5x5 boards. The tool that fitted
// them is not in the repository. They affect only the speed of a search.

// The growth between iterations is measured only above this many nodes, and is kept in this range.
constexpr double kMinNodesToMeasureGrowth = 500;
constexpr double kMinGrowth = 1.5, kMaxGrowth = 8;
// The first iteration has no forecast, so it runs on one thread and stops after this many nodes.
constexpr uint64_t kFirstIterationNodes = 200'000;

// Look-ahead allows two more moves to the nodes whose heuristic is within a horizon. Most solutions
// spend their last slack there, and few nodes lie there, so it often saves the next iteration.
double InitialHorizon(int threshold) {
  constexpr double kShortSlope = 0.63, kLongIntercept = 20, kLongSlope = 0.25;
  return std::min(kShortSlope * threshold, kLongIntercept + kLongSlope * threshold);
}

// Moves the horizon to where the share of extra nodes equals the share that they are worth. The
// model is that the chance of missing a solution falls exponentially as the horizon rises.
double AdjustedHorizon(double horizon, const Iteration& iteration) {
  constexpr double kChildrenPerNode = 2.1;
  constexpr double kWorthAtReference = 0.4, kReferenceHorizon = 23, kDecayLength = 13;
  constexpr double kGain = 3, kMinStep = -4, kMaxStep = 6;
  const double extra = kChildrenPerNode * (iteration.speculative_nodes() + 1);
  const double cost = extra / std::max(iteration.nodes() - extra, 1.0);
  const double worth = kWorthAtReference * std::exp((kReferenceHorizon - horizon) / kDecayLength);
  return horizon + std::clamp(std::round(kGain * std::log(worth / cost)), kMinStep, kMaxStep);
}

// A probe keeps the nodes below a line from `margin` above the root's heuristic to a solution of
// `length` moves. Those nodes spend their slack no faster than a solution tends to.
Speculation ProbeLine(int heuristic, int margin, int length) {
  constexpr double kExactHeuristics = 12;  // Smaller ones are mostly exact, and need no slack.
  const double exact = std::min(kExactHeuristics, heuristic / 2.0);
  const double slope = (heuristic + margin - exact) / (length - exact);
  return {length, (heuristic + margin) * Speculation::kOne,
          static_cast<int>(slope * Speculation::kOne)};
}

}  // namespace

void NodeForecast::Record(int threshold, double nodes) {
  if (threshold == threshold_ + 2 && nodes_ > kMinNodesToMeasureGrowth) {
    growth_ = std::clamp(nodes / nodes_, kMinGrowth, kMaxGrowth);
  }
  threshold_ = threshold;
  nodes_ = nodes;
}

double NodeForecast::Nodes(int threshold) const {
  return empty() ? 0 : nodes_ * std::pow(growth_, (threshold - threshold_) / 2.0);
}

std::optional<IterationPlan> IterationPlanner::Plan(int threshold) {
  constexpr double kMinNodesToProbe = 1e6, kProbeShare = 0.02, kForecastError = 2;
  if (!std::exchange(started_, true)) return Begin(threshold, kFirstIterationNodes);
  // There is still no forecast if the first iteration was cut short.
  if (forecast_.empty() && !Calibrate(threshold)) return std::nullopt;
  if (!ImproveTreeOrGiveUp(threshold)) return std::nullopt;
  const double nodes = forecast_.Nodes(threshold);
  if (strategy_.speculate && nodes > kMinNodesToProbe) {
    // An iteration that cannot finish proves nothing, so the probes then get all of the time.
    const bool may_finish = Fits(nodes / kForecastError);
    Probe(may_finish ? kProbeShare * nodes : host_.SecondsLeft() / seconds_per_node_);
    if (!GoesOn()) return std::nullopt;
  }
  return Begin(threshold);
}

IterationPlan IterationPlanner::Begin(int threshold, uint64_t max_nodes) {
  const double nodes = forecast_.Nodes(threshold);
  seconds_left_at_start_ = nodes > kFirstIterationNodes ? host_.SecondsLeft() : HUGE_VAL;
  if (!horizon_is_measured_) horizon_ = InitialHorizon(threshold);
  const Speculation look_ahead{threshold + 2, static_cast<int>(horizon_ * Speculation::kOne)};
  return {strategy_.speculate ? look_ahead : Speculation{}, nodes, max_nodes};
}

void IterationPlanner::Learn(int threshold, const Iteration& iteration) {
  constexpr uint64_t kMinNodesToMeasureHorizon = 3000;
  forecast_.Record(threshold, iteration.nodes());
  if (iteration.nodes() >= kMinNodesToMeasureHorizon) {
    horizon_is_measured_ = true;
    horizon_ = AdjustedHorizon(horizon_, iteration);
  }
  if (std::isfinite(seconds_left_at_start_) && iteration.nodes() > kFirstIterationNodes) {
    seconds_per_node_ = (seconds_left_at_start_ - host_.SecondsLeft()) / iteration.nodes();
  }
}

// A long iteration needs the forecast, the views and the horizon that shorter ones settle. So this
// runs those that a high lower bound has skipped, except the last. Returns whether to go on.
bool IterationPlanner::Calibrate(int threshold) {
  if (threshold == tree_.Heuristic())
    forecast_.Record(threshold, kMaxGrowth * kFirstIterationNodes);
  for (int shallow = tree_.Heuristic(); shallow + 2 < threshold; shallow += 2) {
    if (!GoesOn() || !ImproveTreeOrGiveUp(shallow)) return false;
    const IterationPlan plan = Begin(shallow);
    Iteration iteration(host_, poll_, {shallow, plan.speculation});
    if (iteration.Run(tree_, plan.expected_nodes)) Learn(shallow, iteration);
  }
  return GoesOn();
}

// Returns whether to go on.
bool IterationPlanner::ImproveTreeOrGiveUp(int threshold) {
  constexpr double kBestImprovement = 4;  // A better heuristic may divide the nodes by this.
  if (strategy_.improve_tree && Fits(forecast_.Nodes(threshold) / kBestImprovement)) {
    strategy_.improve_tree(threshold, forecast_);
  }
  // An iteration that fits this many times over is worth its higher bound and its better forecast.
  constexpr double kCheap = 20;
  if (!strategy_.may_give_up || Fits(kCheap * forecast_.Nodes(threshold))) return true;
  // A solution this near the lower bound is likely to be within two moves of the shortest. The last
  // iteration of its proof then has a threshold four moves below it.
  constexpr int kNearGap = 12;
  const int lower = host_.LowerBound();
  const int upper = host_.UpperBound();
  return Fits(forecast_.Nodes(upper <= lower + kNearGap ? std::max(lower, upper - 4) : lower));
}

// Spends about `nodes` on narrow searches for a shorter solution, and widens each that finds none.
void IterationPlanner::Probe(double nodes) {
  constexpr double kMaxLengthOverBound = 1.2, kGrowthPerProbe = 2;
  for (double last_nodes = 0; nodes > 0 && GoesOn();) {
    const int upper = host_.UpperBound();
    const int length = std::min<int>(upper - 1, host_.LowerBound() * kMaxLengthOverBound);
    if (tree_.Heuristic() + probe_margin_ >= length) return;  // It would search the whole tree.
    const Cutoff cutoff{.speculation = ProbeLine(tree_.Heuristic(), probe_margin_, length)};
    Iteration probe(host_, poll_, cutoff, std::min<double>(nodes, Iteration::kNoCap));
    if (!probe.Run(tree_, std::min(nodes, kGrowthPerProbe * last_nodes))) return;
    if (host_.UpperBound() == upper) ++probe_margin_;
    last_nodes = probe.nodes();
    nodes -= last_nodes;
  }
}

}  // namespace puzzle::idastar
