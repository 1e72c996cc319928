// The tree of moves with pattern tables as its heuristic, and an automaton to prune duplicates.
#pragma once

#include "engines/idastar/iteration.h"
#include "engines/idastar/kernel.h"

namespace puzzle::idastar {

// A backward tree is that of the inverse board. Its paths lead from the goal to the board.
enum class Direction { kForward, kBackward };

// It is a plain value. The tables must outlive it.
class PatternTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 13e-9;  // This is a rough timing with AVX2.

  // `root` has 1 to kMaxViews states of `board`, and a node's heuristic is their largest. They are
  // read in this order, each only if those before it have not cut the node off.
  // `path` is as in Strategy, and must be legal.
  PatternTree(const PieceCells& board, const ViewStates& root, Automaton automaton,
              Direction direction = Direction::kForward, std::span<const Move> path = {});

  PatternTree WithViews(const ViewStates& root) const;
  Direction direction() const { return direction_; }
  const PieceCells& board() const { return root_.board; }
  const ViewStates& views() const { return root_.views; }

  int Heuristic() const override { return root_.Heuristic(); }
  int MaxThreshold() const override { return NodeStack::kMaxDepth; }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path, Iteration& iteration) const override;
  void Explore(const Moves& path, Iteration& iteration) const override;
  Moves ToSolution(Moves path) const override {
    return direction_ == Direction::kBackward ? Reversed(std::move(path)) : path;
  }

 private:
  struct ScalarNode {
    PieceCells board;
    ViewStates views;
    Automaton::State state;

    int Heuristic() const { return std::ranges::max(views, {}, &ViewState::heuristic).heuristic; }
  };

  ScalarNode Follow(ScalarNode node, std::span<const Move> moves) const;

  KernelTask task_;
  ScalarNode root_;
  Direction direction_;
};

}  // namespace puzzle::idastar
