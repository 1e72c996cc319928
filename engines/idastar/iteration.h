// One depth-first traversal of the tree of moves, on one thread or on all.
#pragma once

#include <atomic>
#include <climits>
#include <functional>

#include "engines/api/memory.h"
#include "engines/idastar/cutoff.h"
#include "engines/puzzle/grid.h"

namespace puzzle::idastar {

class Iteration;

struct Subtree {
  Moves path;  // These moves lead to it from the root.
  int heuristic = 0;
};

// Returns the subtree that `move` leads to from the end of `path`.
inline Subtree ChildOf(Moves path, Move move, int heuristic) {
  path.push_back(move);
  return {std::move(path), heuristic};
}

// A tree may leave out paths, but never all of the shortest solutions. A node's heuristic never
// exceeds the moves left, has their parity, and is 0 only at the goal. A tree's functions may run
// on many threads at once. They throw std::bad_alloc if the host refuses their memory.
class Tree {
 public:
  virtual ~Tree() = default;

  // Returns the root's heuristic.
  virtual int Heuristic() const = 0;
  // An iteration with a higher threshold would leave nodes out.
  virtual int MaxThreshold() const { return INT_MAX; }
  // Returns a rough figure for one thread.
  virtual double SecondsPerNode() const = 0;

  // In both of these, `path` is empty or leads to an earlier child that is not the goal. Both may
  // return early, but only after the iteration's Poll has been false.
  virtual std::vector<Subtree> Children(const Moves& path, Iteration& iteration) const = 0;
  // Expands every node below `path` that is within the cutoff, and reports the solutions.
  virtual void Explore(const Moves& path, Iteration& iteration) const = 0;

  // Returns the solution that a path to the goal stands for.
  virtual Moves ToSolution(Moves path) const { return path; }
};

// Counts nodes and says whether to go on, as Host::Poll does and under the same rules.
using PollFunction = std::function<bool(uint64_t nodes)>;

// Reports solutions to the host, and looks only for those below its upper bound.
class Iteration {
 public:
  static constexpr uint64_t kNoCap = uint64_t{1} << 62;
  static constexpr int kMaxSubtreesPerThread = 1024;
  static constexpr size_t kBytesPerSubtree = 256;  // This covers a path of 96 moves.

  // It stops soon after `max_nodes`. `poll` must outlive it.
  Iteration(Host host, const PollFunction& poll, const Cutoff& cutoff, uint64_t max_nodes = kNoCap)
      : host_(host), poll_(poll), cutoff_(cutoff), max_nodes_(max_nodes) {}

  // Call it once. It splits the tree among the host's threads if `expected_nodes` make that worth
  // while. Returns true only if it has expanded every node within the cutoff.
  bool Run(const Tree& tree, double expected_nodes = 0);

  // These count the nodes generated, and those expanded beyond the threshold.
  uint64_t nodes() const { return nodes_; }
  uint64_t speculative_nodes() const { return speculative_nodes_; }

  // A tree calls these, on any thread. The cutoff tightens as solutions are found. Once Poll is
  // false, it stays false.
  Host host() const { return host_; }
  Cutoff cutoff() const { return cutoff_.Within(host_.UpperBound() - 1); }
  bool Poll(uint64_t nodes = 0, uint64_t speculative_nodes = 0);

 private:
  std::vector<Subtree> Split(const Tree& tree, size_t count, Reservation& memory);

  Host host_;
  const PollFunction& poll_;
  Cutoff cutoff_;
  uint64_t max_nodes_;
  std::atomic<uint64_t> nodes_ = 0;
  std::atomic<uint64_t> speculative_nodes_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace puzzle::idastar
