#include "engines/idastar/deepening.h"

#include <cmath>

namespace puzzle {
namespace {

// Passes this small say little about the growth of larger ones.
constexpr double kLeastTellingNodes = 500;
constexpr double kNodesToCalibrate = 20'000;
// A pass with no forecast runs on one thread, for at most this many nodes.
constexpr uint64_t kBlindNodes = 200'000;

class Deepening {
 public:
  Deepening(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy)
      : tree_(tree), host_(host), poll_(poll), strategy_(strategy) {}

  void Run() {
    host_.ReportLowerBound(tree_.Estimate());
    while (host_.LowerBound() < host_.UpperBound() && poll_(0)) {
      const int bound = host_.LowerBound();
      if (strategy_.may_give_up && IsHopeless(bound)) return;
      if (strategy_.improve_tree) strategy_.improve_tree(bound, forecast_);
      if (strategy_.gambles) Probe(bound);
      if (host_.LowerBound() == bound && bound < host_.UpperBound()) Refute(bound);
    }
  }

 private:
  void Probe(int bound) {
    const double expected = forecast_.Nodes(bound);
    if (expected < TUNE("PMIN", 1e30)) return;
    const int slope = TUNE("PSLOPE", 0.9) * Limit::kOne;
    const int reach = (bound - TUNE("PMARGIN", 3)) * Limit::kOne;
    Pass(host_, poll_, {0, bound, reach, slope}, expected * TUNE("PCAP", 0.3))
        .Run(tree_, expected * 0.1);
  }

  void Refute(int bound) {
    Limit limit = Limit::Exactly(bound);
    if (strategy_.gambles) {
      limit.longest = bound + 2;
      limit.reach = static_cast<int>(bound * TUNE("H", 0.4) * Limit::kOne);
    }
    Pass pass(host_, poll_, limit, forecast_.empty() ? kBlindNodes : Pass::kNoCap);
    if (pass.Run(tree_, forecast_.Nodes(bound))) {
      host_.ReportLowerBound(std::min(bound + 2, host_.UpperBound()));
      forecast_.Record(bound, pass.nodes());
    } else if (forecast_.empty()) {
      Calibrate(bound, pass.nodes());
    }
  }

  // Repeats the small passes that a start from a high lower bound has skipped.
  void Calibrate(int bound, double least_nodes) {
    for (int shallow = tree_.Estimate(); shallow < bound; shallow += 2) {
      Pass pass(host_, poll_, Limit::Exactly(shallow), kBlindNodes);
      pass.Run(tree_);
      forecast_.Record(shallow, pass.nodes());
      if (pass.nodes() > kNodesToCalibrate || !poll_(0)) break;
    }
    if (forecast_.Nodes(bound) < least_nodes) forecast_.Record(bound, least_nodes);
  }

  bool IsHopeless(int bound) const {
    const double rate = host_.threads() / tree_.SecondsPerNode();
    return forecast_.Nodes(bound) / rate > host_.SecondsLeft();
  }

  const Tree& tree_;
  Host host_;
  const PollFunction& poll_;
  const Strategy& strategy_;
  Forecast forecast_;
};

}  // namespace

void Forecast::Record(int bound, double nodes) {
  if (bound == bound_ + 2 && nodes_ > kLeastTellingNodes) {
    growth_ = std::clamp(nodes / nodes_, 1.5, 10.0);
  }
  bound_ = bound;
  nodes_ = nodes;
}

double Forecast::Nodes(int bound) const { return nodes_ * std::pow(growth_, (bound - bound_) / 2); }

void Deepen(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy) {
  Deepening(tree, host, poll, strategy).Run();
}

}  // namespace puzzle
