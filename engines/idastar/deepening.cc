#include "engines/idastar/deepening.h"

#include <cmath>

namespace puzzle {
namespace {

// Smaller passes say little about the growth of larger ones.
constexpr double kLeastTellingNodes = 500;
// The first pass has no forecast, so it runs on one thread and for at most this many nodes.
constexpr uint64_t kBlindNodes = 200'000;

// Before a pass of this many nodes, this share of them goes to hunting for solutions.
constexpr double kLeastNodesToHunt = 1e6;
constexpr double kHuntShare = 0.02;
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
    if (!GoesOn()) return;
    int bound = host_.LowerBound();
    if (!Refute(bound, kBlindNodes) && GoesOn()) {
      // A long pass needs the forecast, the tree and the look-ahead that shorter ones settle. So
      // those that a high lower bound has skipped are made after all, but for the dearest.
      if (bound == tree_.Estimate()) forecast_.Record(bound, 8.0 * kBlindNodes);
      for (int shallow = tree_.Estimate(); shallow + 2 < bound; shallow += 2) {
        if (!GoesOn() || !Prepare(shallow)) return;
        Refute(shallow, Pass::kNoCap);
      }
    }
    while (GoesOn()) {
      bound = host_.LowerBound();
      if (!Prepare(bound)) return;
      const double nodes = forecast_.Nodes(bound);
      if (strategy_.gambles && nodes > kLeastNodesToHunt) {
        // A pass that is cut short proves nothing, so solutions are a better use of the time.
        Hunt(Fits(nodes / 2) ? kHuntShare * nodes : host_.SecondsLeft() / seconds_per_node_);
        if (!GoesOn()) return;
      }
      Refute(bound, Pass::kNoCap);
    }
  }

 private:
  bool GoesOn() const { return host_.LowerBound() < host_.UpperBound() && poll_(0); }
  bool Fits(double nodes) const { return nodes * seconds_per_node_ <= host_.SecondsLeft(); }

  // Readies the tree for a pass to `bound`. False if it is time to give up.
  bool Prepare(int bound) {
    if (strategy_.improve_tree && Fits(forecast_.Nodes(bound) / kHopeFromImprovement)) {
      strategy_.improve_tree(bound, forecast_);
    }
    // Cheap passes are worth their higher bound and their better forecast.
    if (!strategy_.may_give_up || Fits(20 * forecast_.Nodes(bound))) return true;
    // A solution this near the lower bound is likely to be within two moves of the shortest.
    const int lower = host_.LowerBound();
    const int upper = host_.UpperBound();
    return Fits(forecast_.Nodes(upper <= lower + 12 ? std::max(lower, upper - 4) : lower));
  }

  // Returns whether the pass was complete.
  bool Refute(int bound, uint64_t max_nodes) {
    const Limit limit = strategy_.gambles ? look_ahead_.For(bound) : Limit::Exactly(bound);
    Pass pass(host_, poll_, limit, max_nodes);
    const double expected = forecast_.Nodes(bound);
    const double seconds = expected > kBlindNodes ? host_.SecondsLeft() : HUGE_VAL;
    if (!pass.Run(tree_, expected)) return false;
    host_.ReportLowerBound(std::min(bound + 2, host_.UpperBound()));
    forecast_.Record(bound, pass.nodes());
    look_ahead_.Adjust(pass);
    if (std::isfinite(seconds) && pass.nodes() > kBlindNodes) {
      seconds_per_node_ = (seconds - host_.SecondsLeft()) / pass.nodes();
    }
    return true;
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
  return bound_ < 0 ? 0 : nodes_ * std::pow(growth_, (bound - bound_) / 2.0);
}

void Deepen(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy) {
  Deepening(tree, host, poll, strategy).Run();
}

}  // namespace puzzle
