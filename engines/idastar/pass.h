// One pass over a tree, on one thread or on all.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>

#include "engines/api/memory.h"
#include "engines/idastar/limit.h"
#include "engines/idastar/tree.h"

namespace puzzle {

// Counts nodes and says whether to go on, as Host::Poll does and under the same rules.
using PollFunction = std::function<bool(uint64_t nodes)>;

// Reports solutions to the host, and looks only for those below its upper bound.
class Pass {
 public:
  static constexpr uint64_t kNoCap = std::numeric_limits<uint64_t>::max();

  // Stops soon after `max_nodes`. `poll` must outlive the pass.
  Pass(Host host, const PollFunction& poll, const Limit& limit, uint64_t max_nodes = kNoCap)
      : host_(host), poll_(poll), limit_(limit), max_nodes_(max_nodes) {}

  // Call it once. Splits the tree among the host's threads if `expected_nodes` make that worth
  // while. Returns whether it followed every node within the limit.
  bool Run(const Tree& tree, double expected_nodes = 0);

  // Those generated, and those followed beyond the exhaustive limit.
  uint64_t nodes() const { return nodes_; }
  uint64_t gambles() const { return gambles_; }

  // For Tree::Search, on any thread. The limit tightens as solutions are found.
  Host host() const { return host_; }
  Limit limit() const { return limit_.Within(host_.UpperBound() - 1); }
  bool Poll(uint64_t nodes = 0, uint64_t gambles = 0);

 private:
  std::vector<Subtree> Split(const Tree& tree, size_t count);

  Host host_;
  const PollFunction& poll_;
  Limit limit_;
  uint64_t max_nodes_;
  std::atomic<uint64_t> nodes_ = 0;
  std::atomic<uint64_t> gambles_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace puzzle
