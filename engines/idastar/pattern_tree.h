// The tree of moves, bounded by pattern tables and rid of duplicates by an automaton.
#pragma once

#include <array>
#include <optional>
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
  // A node's estimate is the largest in 1 to kMaxViews views. They are read in this order, each
  // only if those before it have let the node through. `blank` is the root's.
  PatternTree(std::span<const RootView> views, Automaton automaton, int blank);

  int Estimate() const override { return EstimateOf(root_); }
  double SecondsPerNode() const override { return 8e-9; }
  std::vector<Subtree> Children(const Moves& path) const override;
  void Search(const Moves& path, Pass& pass) const override;

 private:
  KernelTask Task(const Limit& limit, int origin) const;
  int EstimateOf(const Node& node) const;
  void Push(const Node& node, NodeStack& stack) const;
  Node Top(const NodeStack& stack) const;
  KernelResult Step(Node node, Move move, NodeStack& stack) const;
  Node Follow(Node node, std::span<const Move> moves, NodeStack& stack) const;
  void Report(Node origin, Moves path, uint64_t goal, Pass& pass) const;

  Size size_;
  Automaton automaton_;
  std::array<KernelView, kMaxViews> views_;
  size_t view_count_;
  Node root_;
};

}  // namespace puzzle
