// The tree of moves from one board, with a lower bound at each node.
#pragma once

#include <vector>

#include "engines/puzzle/grid.h"

namespace puzzle {

class Pass;

struct Subtree {
  Moves path;        // From the root.
  int estimate = 0;  // A lower bound on the moves left, with their parity. 0 only at the goal.
};

// A tree may leave out paths, but never all of the shortest solutions. Its const functions may be
// called from many threads at once, and throw std::bad_alloc if the host refuses their memory.
class Tree {
 public:
  virtual ~Tree() = default;

  // Of the root.
  virtual int Estimate() const = 0;
  // Roughly, on one thread.
  virtual double SecondsPerNode() const = 0;

  // `path` is empty, or that of a child given earlier which is not the goal.
  virtual std::vector<Subtree> Children(const Moves& path) const = 0;
  // Follows every node below `path` that is within the pass's limit, and gives it each solution.
  virtual void Search(const Moves& path, Pass& pass) const = 0;
};

}  // namespace puzzle
