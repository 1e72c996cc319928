// Decides how to spend the time of a search. Nothing here can make a proof wrong.
#pragma once

#include <optional>

#include "engines/idastar/iteration.h"

namespace puzzle::idastar {

// Predicts the nodes of an iteration from those of the last two. It is a plain value.
class NodeForecast {
 public:
  void Record(int threshold, double nodes);
  // Corrects the forecast after a change of heuristic.
  void Scale(double factor) { nodes_ *= factor; }
  bool empty() const { return threshold_ < 0; }
  // Returns 0 until an iteration has been recorded.
  double Nodes(int threshold) const;

 private:
  int threshold_ = -1;
  double nodes_ = 0;
  double growth_ = 6;  // Each iteration is this much larger than the last. Six is usual on 4x4.
};

struct Strategy {
  bool speculate = true;     // Look-ahead and probes seek solutions beyond the threshold.
  bool may_give_up = false;  // The search returns as soon as the time left cannot hold a proof.
  // In a part of a proof, these moves have led to the position, as puzzle_problem.path says.
  std::span<const Move> path;
  // If this is set, it is called between iterations, and may give the tree a better heuristic.
  std::function<void(int threshold, NodeForecast& forecast)> improve_tree;
};

struct IterationPlan {
  Speculation speculation;
  double expected_nodes = 0;
  uint64_t max_nodes = Iteration::kNoCap;
};

inline bool BoundsAreOpen(Host host) { return host.LowerBound() < host.UpperBound(); }

// Plans the iterations of one search. It is not thread-safe, and its arguments must outlive it.
class IterationPlanner {
 public:
  IterationPlanner(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy)
      : tree_(tree), host_(host), poll_(poll), strategy_(strategy) {}

  // Returns nothing if the search should end. It may first run searches of its own, which report
  // solutions but no bounds.
  std::optional<IterationPlan> Plan(int threshold);
  // Takes the node counts of the iteration that was last planned, if that was complete.
  void Learn(int threshold, const Iteration& iteration);

 private:
  bool GoesOn() const { return BoundsAreOpen(host_) && poll_(0); }
  bool Fits(double nodes) const { return nodes * seconds_per_node_ <= host_.SecondsLeft(); }
  IterationPlan Begin(int threshold, uint64_t max_nodes = Iteration::kNoCap);
  bool Calibrate(int threshold);
  bool ImproveTreeOrGiveUp(int threshold);
  void Probe(double nodes);

  const Tree& tree_;
  Host host_;
  const PollFunction& poll_;
  const Strategy& strategy_;
  NodeForecast forecast_;
  double seconds_per_node_ = tree_.SecondsPerNode() / host_.threads();
  double seconds_left_at_start_ = 0;  // This is infinite unless the iteration is being timed.
  bool started_ = false;
  double horizon_ = 0;  // Look-ahead applies to nodes whose heuristic is at most this.
  bool horizon_is_measured_ = false;
  int probe_margin_ = 0;
};

}  // namespace puzzle::idastar
