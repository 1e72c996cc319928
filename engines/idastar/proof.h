// The loop of IDA*. Unless an exact table gives the answer, every lower bound is reported here.
// So a proof rests on these lines, and on the promises of Tree, Cutoff and Iteration::Run.
#pragma once

#include "engines/idastar/planner.h"

namespace puzzle::idastar {

// Raises the host's lower bound and reports solutions, until the bounds meet, `poll` is false, the
// tree can go no deeper or the planner gives up. Throws std::bad_alloc.
inline void Prove(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy) {
  IterationPlanner planner(tree, host, poll, strategy);
  host.ReportLowerBound(tree.Heuristic());
  while (BoundsAreOpen(host) && poll(0)) {
    const int threshold = host.LowerBound();
    if (threshold > tree.MaxThreshold()) return;
    // A plan can add nodes to the iteration or make it stop early, but cannot make it skip a node.
    const std::optional<IterationPlan> plan = planner.Plan(threshold);
    if (!plan) return;
    Iteration iteration(host, poll, {threshold, plan->speculation}, plan->max_nodes);
    if (!iteration.Run(tree, plan->expected_nodes)) continue;
    // Any solution within the threshold would have lowered the upper bound to the shortest length.
    // All solutions have the threshold's parity, so the next possible length is two more.
    host.ReportLowerBound(std::min(threshold + 2, host.UpperBound()));
    planner.Learn(threshold, iteration);
  }
}

}  // namespace puzzle::idastar
