// Chooses the views for one board. Good partitions differ severalfold on a board, and none is best
// on all. So before a long iteration, views are chosen by their node counts on a shallow one.
#pragma once

#include "engines/idastar/pattern_tree.h"
#include "engines/idastar/planner.h"

namespace puzzle::idastar {

// It is not thread-safe. The position, the poll function and the tables must outlive it.
class ViewSelection {
 public:
  // Starts with the first two of `views`, of which there must be at least one.
  ViewSelection(const Position& position, std::span<const View> views, Automaton automaton,
                Host host, const PollFunction& poll);

  // Returns the tree with the views chosen so far. Run changes it in place.
  const PatternTree& tree() const { return tree_; }

  // Returns whether an iteration of this many nodes is worth a new selection.
  bool IsDue(double nodes) const;

  // Picks up to kMaxViews of `views` by greedy forward selection, in a small part of the time that
  // the iteration will take, and corrects the forecast. The choice depends on node counts alone.
  void Run(std::span<const View> views, int threshold, NodeForecast& forecast);

 private:
  struct Candidate {
    ViewState state;
    size_t index = 0;  // Its place among the views given breaks ties.
    uint64_t nodes = 0;
  };

  uint64_t CountNodes(const PatternTree& tree, int threshold, uint64_t max_nodes) const;
  void Rank(std::vector<Candidate>& candidates, const ViewStates& chosen, int threshold) const;

  const Position& position_;
  Host host_;
  const PollFunction& poll_;
  PatternTree tree_;
  double nodes_at_last_run_ = 0;
};

}  // namespace puzzle::idastar
