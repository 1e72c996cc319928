// Chooses the views for one board. Good partitions differ severalfold on a board, and none wins on
// all, so before a long pass they race on a shallow one.
#pragma once

#include <vector>

#include "engines/idastar/deepening.h"
#include "engines/idastar/pattern_tree.h"

namespace puzzle {

// Not thread-safe. The position, the poll function and the tables must outlive it.
class ViewRace {
 public:
  // Starts with the first two of `views`, of which there must be at least one.
  ViewRace(const Position& position, std::span<const View> views, Automaton automaton, Host host,
           const PollFunction& poll);

  // The tree with the views chosen so far. Run changes it in place.
  const PatternTree& tree() const { return tree_; }

  // Whether a pass of this many nodes pays for a race, or for a longer one than the last.
  bool IsDue(double nodes) const;

  // Picks up to kMaxViews of `views` for a pass to `bound`, in a small part of the time that it is
  // forecast to take, and corrects the forecast. The choice depends on node counts alone.
  void Run(std::span<const View> views, int bound, Forecast& forecast);

 private:
  struct Runner {
    RootView view;
    size_t seed = 0;  // Its place among the views given, which breaks ties.
    uint64_t nodes = 0;
  };

  std::vector<Runner> Enter(std::span<const View> views) const;
  uint64_t CountNodes(const PatternTree& tree, int bound, uint64_t cap) const;
  void Heat(const std::vector<RootView>& team, std::vector<Runner>& runners, int bound) const;

  const Position& position_;
  Automaton automaton_;
  Host host_;
  const PollFunction& poll_;
  PatternTree tree_;
  double raced_nodes_ = 0;
};

}  // namespace puzzle
