#include "engines/colouring/walk.h"

#include <bit>
#include <stdexcept>

namespace puzzle::colouring {

Walk::Walk(const Graph& graph, Heuristic heuristic, const ColourMap& cells)
    : graph_(&graph), heuristic_(heuristic), blank_(std::ranges::find(cells, 0) - cells.begin()) {
  for (const int side : {0, 1}) {
    const std::optional<Node> node = graph.NodeOf(cells, side);
    if (!node) continue;
    const int residue = Residue(*node, side);
    if (residue_ >= 0 && residue != (residue_ + 3) % 4) continue;
    residue_ = residue;
    node_ = *node;
  }
  Fetch();
}

int Walk::Residue(const Node& node, int side) {
  child_count_ = 1;
  Children().Set(0, graph_->planes(), node);
  Locate(*graph_, *heuristic_.view, side, Children(), heuristic_.table, entries_.data());
  return 2 * Bit(entries_[0]) + side;
}

// Adds the node to the path, and starts to fetch the entries of its children.
void Walk::Fetch() {
  constexpr int kMaxSteps = 10'000;
  if (steps() > kMaxSteps) throw std::runtime_error("a table leads in circles");
  places_.push_back(node_.place);
  // For a single parent, this is quicker than Expand.
  Batch children = Children();
  children.count = 0;
  for (const colouring::Step& step : graph_->side(residue_ % 2).steps) {
    const Node child = Follow(step, node_);
    children.Set(children.count, kMaxPlanes, child);
    children.count += (child.place != kNoPlace) & (child.place != node_.back);
  }
  child_count_ = children.count;
  Locate(*graph_, *heuristic_.view, 1 - residue_ % 2, children, heuristic_.table, entries_.data());
}

bool Walk::Step() {
  const int nearer = (residue_ + 3) % 4;
  // A branch on each entry would be mispredicted, and only after the wait for memory.
  uint32_t choices = 0;
  for (int child = 0; child < child_count_; ++child)
    choices |= uint32_t{Bit(entries_[child]) == nearer / 2} << child;
  if (choices == 0) return false;
  residue_ = nearer;
  node_ = Children().Get(std::countr_zero(choices), kMaxPlanes);
  Fetch();
  return true;
}

Moves Walk::Solution() const {
  return graph_->MovesAlong(blank_, places_, graph_->FindGoal(node_).value());
}

}  // namespace puzzle::colouring
