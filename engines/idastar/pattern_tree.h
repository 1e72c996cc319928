// The tree of moves, bounded by pattern tables and rid of duplicates by an automaton.
#pragma once

#include <array>
#include <span>

#include "engines/idastar/kernel.h"
#include "engines/idastar/tree.h"

namespace puzzle {

// A view, and the root's state in it.
struct RootView {
  View view;
  ViewState state;
};

// A plain value. The tables must outlive it.
class PatternTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 13e-9;

  // A node's estimate is the largest in 1 to kMaxViews views. They are read in this order, each
  // only if those before it have let the node through. `blank` is the root's.
  PatternTree(std::span<const RootView> views, Automaton automaton, int blank);

  size_t views() const { return view_count_; }

  int Estimate() const override { return EstimateOf(root_); }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path) const override;
  void Search(const Moves& path, Pass& pass) const override;

 private:
  KernelTask Task(const Limit& limit) const;
  int EstimateOf(const Node& node) const;
  KernelResult Step(Node node, Move move, NodeStack& stack) const;
  Node Follow(const Moves& path, NodeStack& stack) const;

  Size size_;
  Automaton automaton_;
  std::array<KernelView, kMaxViews> views_;
  size_t view_count_;
  int node_words_ = Node::kViews;
  Node root_;
};

}  // namespace puzzle
