#include "engines/idastar/deepening.h"

#include <cmath>

namespace puzzle {
namespace {

// Smaller passes say little about the growth of larger ones.
constexpr double kLeastTellingNodes = 500;
constexpr double kNodesToCalibrate = 20'000;
// A pass with no forecast runs on one thread, for at most this many nodes.
constexpr uint64_t kBlindNodes = 200'000;

// Before a pass of this many nodes, this share of them goes to hunting for solutions.
constexpr double kLeastNodesToHunt = 1e6;
constexpr double kHuntShare = 0.03;
// Of the lower bound: the longest solution that a hunt looks for.
constexpr double kLongestHunted = 1.2;

// What a better tree may take off a forecast.
constexpr double kHopeFromImprovement = 4;

// Refuting a bound leaves the whole next pass to find a solution of two moves more. But nearly all
// nodes lie far from the goal, and a solution mostly spends its last two moves of slack near it.
// So allowing those two moves there costs little, and usually saves that pass.
class LookAhead {
 public:
  Limit For(int bound) {
    if (!measured_) near_ = std::min(0.63 * bound, 20 + 0.25 * bound);
    return {bound, bound + 2, static_cast<int>(near_ * Limit::kOne)};
  }

  // Moves what counts as near to where the extra nodes are worth the misses that they avoid. The
  // constants are fitted to 4x4 and 5x5 boards.
  void Adjust(const Pass& pass) {
    constexpr double kChildren = 2.1;
    if (pass.nodes() < 3000) return;
    measured_ = true;
    const double extra = kChildren * (pass.gambles() + 1);
    const double cost = extra / std::max(pass.nodes() - extra, 1.0);
    const double worth = 0.4 * std::exp((23 - near_) / 13);
    near_ += std::clamp(std::round(3 * std::log(worth / cost)), -4.0, 6.0);
  }

 private:
  bool measured_ = false;
  double near_ = 0;  // The largest estimate that gets the two moves.
};

// The nodes below a line from `margin` above the root's estimate to a solution of `length` moves:
// those that are spending their slack no faster than a solution tends to.
Limit Corridor(int estimate, int margin, int length) {
  // Estimates below this are mostly exact, and need no slack.
  const double exact = std::min(12.0, estimate / 2.0);
  const double slope = (estimate + margin - exact) / (length - exact);
  return {0, length, (estimate + margin) * Limit::kOne, static_cast<int>(slope * Limit::kOne)};
}

class Deepening {
 public:
  Deepening(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy)
      : tree_(tree),
        host_(host),
        poll_(poll),
        strategy_(strategy),
        seconds_per_node_(tree.SecondsPerNode() / host.threads()) {}

  void Run() {
    host_.ReportLowerBound(tree_.Estimate());
    while (GoesOn()) {
      const int bound = host_.LowerBound();
      const double nodes = forecast_.Nodes(bound);
      if (strategy_.improve_tree && Fits(nodes / kHopeFromImprovement)) {
        strategy_.improve_tree(bound, forecast_);
      }
      if (strategy_.may_give_up && IsHopeless(bound)) return;
      if (strategy_.gambles && nodes > kLeastNodesToHunt) {
        // A pass that is cut short proves nothing, so solutions are a better use of the time.
        const bool fits = Fits(forecast_.Nodes(bound) / 2);
        Hunt(fits ? kHuntShare * forecast_.Nodes(bound) : host_.SecondsLeft() / seconds_per_node_);
      }
      if (GoesOn()) Refute(bound);
    }
  }

 private:
  bool GoesOn() const { return host_.LowerBound() < host_.UpperBound() && poll_(0); }
  bool Fits(double nodes) const { return nodes * seconds_per_node_ <= host_.SecondsLeft(); }

  bool IsHopeless(int bound) const {
    // Cheap passes are worth their higher bound and their better forecast.
    if (Fits(20 * forecast_.Nodes(bound))) return false;
    // A solution this near the bound is likely to be within two moves of the shortest.
    const bool is_good = host_.UpperBound() <= bound + 12;
    return !Fits(forecast_.Nodes(is_good ? std::max(bound, host_.UpperBound() - 4) : bound));
  }

  void Refute(int bound) {
    const Limit limit = strategy_.gambles ? look_ahead_.For(bound) : Limit::Exactly(bound);
    Pass pass(host_, poll_, limit, forecast_.empty() ? kBlindNodes : Pass::kNoCap);
    const double expected = forecast_.Nodes(bound);
    const double seconds = expected > kBlindNodes ? host_.SecondsLeft() : HUGE_VAL;
    if (pass.Run(tree_, expected)) {
      host_.ReportLowerBound(std::min(bound + 2, host_.UpperBound()));
      forecast_.Record(bound, pass.nodes());
      look_ahead_.Adjust(pass);
      if (std::isfinite(seconds) && pass.nodes() > kBlindNodes) {
        seconds_per_node_ = (seconds - host_.SecondsLeft()) / pass.nodes();
      }
    } else if (forecast_.empty()) {
      Calibrate(bound, pass.nodes());
    }
  }

  // Makes the small passes that a start from a high lower bound has skipped.
  void Calibrate(int bound, double least_nodes) {
    for (int shallow = tree_.Estimate(); shallow < bound && GoesOn(); shallow += 2) {
      Pass pass(host_, poll_, Limit::Exactly(shallow), kBlindNodes);
      pass.Run(tree_);
      forecast_.Record(shallow, pass.nodes());
      if (pass.nodes() > kNodesToCalibrate) break;
    }
    if (forecast_.Nodes(bound) < least_nodes) forecast_.Record(bound, least_nodes);
  }

  // Widens a corridor until it holds a shorter solution, again and again, for about `nodes`.
  void Hunt(double nodes) {
    for (double last_nodes = 0; nodes > 0 && GoesOn();) {
      const int upper = host_.UpperBound();
      const int length = std::min<int>(upper - 1, host_.LowerBound() * kLongestHunted);
      if (tree_.Estimate() + margin_ >= length) return;  // No narrower than the whole tree.
      const Limit corridor = Corridor(tree_.Estimate(), margin_, length);
      Pass pass(host_, poll_, corridor, static_cast<uint64_t>(std::min(nodes, 1e18)));
      if (!pass.Run(tree_, std::min(nodes, 2 * last_nodes))) return;
      if (host_.UpperBound() == upper) ++margin_;
      last_nodes = pass.nodes();
      nodes -= last_nodes;
    }
  }

  const Tree& tree_;
  Host host_;
  const PollFunction& poll_;
  const Strategy& strategy_;
  Forecast forecast_;
  LookAhead look_ahead_;
  double seconds_per_node_;  // With the threads that the host has been lending.
  int margin_ = 0;           // Of the next corridor.
};

}  // namespace

void Forecast::Record(int bound, double nodes) {
  if (bound == bound_ + 2 && nodes_ > kLeastTellingNodes) {
    growth_ = std::clamp(nodes / nodes_, 1.5, 8.0);
  }
  bound_ = bound;
  nodes_ = nodes;
}

double Forecast::Nodes(int bound) const {
  return empty() ? 0 : nodes_ * std::pow(growth_, (bound - bound_) / 2.0);
}

void Deepen(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy) {
  Deepening(tree, host, poll, strategy).Run();
}

}  // namespace puzzle
