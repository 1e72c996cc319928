// Iterative deepening: which passes to make over a tree, and in what order.
#pragma once

#include <functional>

#include "engines/idastar/pass.h"

namespace puzzle {

// Predicts the nodes of a pass from those of the last two. A plain value.
class Forecast {
 public:
  void Record(int bound, double nodes);
  // For a change of tree.
  void Scale(double factor) { nodes_ *= factor; }

  // 0 until a pass has been recorded.
  double Nodes(int bound) const;

 private:
  int bound_ = -1;
  double nodes_ = 0;
  double growth_ = 6;  // With each two moves.
};

struct Strategy {
  // Whether to look for solutions beyond the bound that is being refuted, as Limit describes.
  bool gambles = true;
  // Whether to return as soon as the host's time cannot hold a proof.
  bool may_give_up = false;
  // If set, it is called before each exhaustive pass, and may change the tree for a better one.
  std::function<void(int bound, Forecast& forecast)> improve_tree;
};

// Raises the host's lower bound and reports solutions, until the bounds meet, `poll` is false or
// it gives up. Throws std::bad_alloc.
void Deepen(const Tree& tree, Host host, const PollFunction& poll, const Strategy& strategy);

}  // namespace puzzle
