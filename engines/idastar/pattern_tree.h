// The tree of moves with pattern tables as its heuristic, and an automaton to prune duplicates.
#pragma once

#include "engines/idastar/iteration.h"
#include "engines/idastar/kernel.h"

namespace puzzle::idastar {

// It is a plain value. The tables must outlive it.
class PatternTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 13e-9;  // This is a rough timing with AVX2.

  // `root` has 1 to kMaxViews states, and a node's heuristic is their largest. They are read in
  // this order, each only if those before it have not cut the node off. `blank` is the root's.
  PatternTree(const ViewStates& root, Automaton automaton, int blank)
      : task_(root, automaton), root_{root, automaton.Start(blank)}, blank_(blank) {}

  PatternTree WithViews(const ViewStates& root) const { return {root, task_.automaton, blank_}; }
  size_t view_count() const { return root_.views.size(); }

  int Heuristic() const override { return root_.Heuristic(); }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path, Iteration& iteration) const override;
  void Explore(const Moves& path, Iteration& iteration) const override;

 private:
  struct ScalarNode {
    ViewStates views;
    Automaton::State state;

    int Heuristic() const { return std::ranges::max(views, {}, &ViewState::heuristic).heuristic(); }
  };

  ScalarNode Follow(ScalarNode node, std::span<const Move> moves) const;

  KernelTask task_;
  ScalarNode root_;
  int blank_;
};

}  // namespace puzzle::idastar
