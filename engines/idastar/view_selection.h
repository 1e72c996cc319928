// Chooses the direction and the views for one board. A search from the goal to the board may take a
// hundredth of the nodes of the search the other way, or a hundred times as many. Good views differ
// severalfold on a board, and none is best on all. So before a long iteration, both are chosen by
// their node counts on a shallow one.
#pragma once

#include "engines/idastar/catalog.h"
#include "engines/idastar/pattern_tree.h"
#include "engines/idastar/planner.h"

namespace puzzle::idastar {

// It is not thread-safe. Its arguments must outlive it.
class ViewSelection {
 public:
  // Starts forward, with the views of `tables`, which came from `tier`. With a `path`, as in
  // Strategy, it stays forward.
  ViewSelection(const Position& position, Tier& tier, const TierTables& tables, Host host,
                const PollFunction& poll, std::span<const Move> path = {});

  // Returns the tree that has been chosen so far. Run changes it in place.
  const PatternTree& tree() const { return tree_; }

  // Chooses anew if the iteration at `threshold` is worth that, in a small part of the time that it
  // will take, and corrects the forecast. The choice depends on node counts alone.
  void Run(int threshold, NodeForecast& forecast);

 private:
  struct Candidate {
    ViewState state;
    size_t index = 0;  // Its place among the views given breaks ties.
    uint64_t nodes = 0;
  };

  uint64_t CountNodes(const PatternTree& tree, int threshold, uint64_t max_nodes) const;
  void Rank(const PatternTree& tree, std::vector<Candidate>& candidates, const ViewStates& chosen,
            int threshold) const;
  PatternTree WithBestViews(const PatternTree& tree, const Views& views, int threshold) const;
  std::optional<PatternTree> Reselect(const PatternTree& tree, int threshold,
                                      const NodeForecast& forecast) const;
  bool HasRival(double nodes);

  const Position& position_;
  Tier& tier_;
  const TierTables& tables_;
  const Host host_;
  const PollFunction& poll_;
  PatternTree tree_;
  std::optional<PatternTree> rival_;  // This is the best tree in the other direction.
  // The next run, and the rival's next trial, wait for an iteration of this many nodes.
  double run_due_;
  double rival_due_;
};

}  // namespace puzzle::idastar
