// The inner loop of the search with tables: depth-first in batches, one node to a vector lane.
#pragma once

#include <optional>

#include "engines/idastar/cutoff.h"
#include "engines/idastar/node_stack.h"

namespace puzzle::idastar {

struct KernelView {
  KernelView(const View& view, int first_column);

  View view;
  int first_column;                              // Its columns of a node start here.
  std::array<uint32_t, kMaxPatterns> cohorts{};  // This is the length of each pattern's rows.
};

// Holds what stays the same throughout a search from `board`, with the views of `states`.
struct KernelTask {
  KernelTask(const PieceCells& board, const ViewStates& states, Automaton automaton);

  Size size;
  int blank_home;
  int parity;  // Every node's depth plus heuristic has this remainder modulo 2.
  Automaton automaton;
  absl::InlinedVector<KernelView, 2> views;
  int columns;  // A node has this many bytes.
};

struct KernelResult {
  uint64_t nodes = 0;              // This many were generated.
  uint64_t speculative_nodes = 0;  // This many were kept, though beyond the threshold.
  // This is the link of the shallowest goal of the last batch. It is valid until the stack changes.
  std::optional<uint32_t> goal;
};

// Runs until the stack is empty, a goal is reached or about `nodes` are generated. It replaces the
// nodes on top of the stack with those children that are within the cutoff in every view. The
// cutoff must be within kMaxDepth, and `max_parents` within Batch::kMaxParents. Every instruction
// set gives the same result.
KernelResult Expand(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack, int max_parents,
                    uint64_t nodes);

}  // namespace puzzle::idastar
