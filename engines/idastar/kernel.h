// The inner loop of the search with tables: depth-first in batches, one node to a vector lane.
#pragma once

#include <optional>

#include "engines/idastar/cutoff.h"
#include "engines/idastar/node_stack.h"

namespace puzzle::idastar {

// These two hold a Pattern and a View in the form that the kernel reads.
struct KernelPattern {
  static constexpr int kResidueShift = 3;
  static constexpr int kCohortsShift = 8;

  uint32_t slot_tops;  // The top bit is set in each slot that holds a tile.
  uint32_t first_bit;
  // | 31..8 cohorts | 7..3 place of its residue in the summary | 2..0 empty slots |
  uint32_t shape;
};

struct KernelView {
  KernelView(const View& view, int first_word);

  const uint32_t* table;
  const uint32_t* cohorts;
  int first_word;        // Its state starts at this word of a node.
  uint32_t offsets = 0;  // Byte m is what move m adds to the mirrored blank's cell, modulo 32.
  int pattern_count;
  std::array<KernelPattern, kMaxPatterns> patterns{};
};

// Holds what stays the same throughout a search with the views of `states`.
struct KernelTask {
  KernelTask(const ViewStates& states, Automaton automaton);

  int slot_bits;
  Automaton automaton;
  absl::InlinedVector<KernelView, kMaxViews> views;
  int node_words = PackedNode::kViews;
};

struct KernelResult {
  uint64_t nodes = 0;              // This many were generated.
  uint64_t speculative_nodes = 0;  // This many were kept, though beyond the threshold.
  // This is the link of the shallowest goal of the last round. It is valid until the stack changes.
  std::optional<uint32_t> goal;
};

// Runs until the stack is empty, a goal is reached or `rounds` are done. A round replaces a batch
// of nodes on top of the stack with those children that have a move and are within the cutoff in
// every view. The cutoff must be within kMaxDepth. Every instruction set gives the same result.
KernelResult Expand(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack, int rounds);

}  // namespace puzzle::idastar
