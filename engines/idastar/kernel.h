// The inner loop of the search with tables: depth-first in batches, one node to a vector lane.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "engines/idastar/limit.h"
#include "engines/idastar/node_stack.h"
#include "engines/idastar/view.h"
#include "engines/patterns/automaton.h"

namespace puzzle {

// A view, in the form that the kernel reads.
struct KernelView {
  struct Pattern {
    static constexpr int kResidueShift = 3;
    static constexpr int kCohortsShift = 8;

    uint32_t field_tops;  // The top bit of each field that holds a tile.
    uint32_t first_bit;
    // From the lowest bits: its fields that hold no tile, where its residue lies in the summary,
    // and its cohorts.
    uint32_t shape;
  };

  KernelView() = default;
  // Its state starts at word `first_word` of a node.
  KernelView(const View& view, int first_word);

  const uint32_t* table;
  const uint32_t* cohorts;
  int first_word;
  uint32_t steps;  // A byte for each move: what it adds to the mirrored blank's cell, modulo 32.
  int pattern_count;
  std::array<Pattern, kMaxPatterns> patterns;
};

struct KernelTask {
  Size size;
  Automaton automaton;
  std::span<const KernelView> views;  // 1 to kMaxViews. A node must be within the limit in each.
  int node_words;
  Limit limit;  // Its longest must not pass NodeStack::kMaxDepth.
};

struct KernelResult {
  uint64_t nodes = 0;    // Generated.
  uint64_t gambles = 0;  // Followed, though beyond the exhaustive limit.
  // The link of the shallowest goal that the last round reached. Valid until the stack changes.
  std::optional<uint32_t> goal;
};

// Runs until the stack is empty, a goal is reached or `rounds` are done. A round replaces a batch
// of nodes on top of the stack with those of their children that are within the limit and have a
// move. Every instruction set gives the same result.
KernelResult Expand(const KernelTask& task, NodeStack& stack, int rounds);

}  // namespace puzzle
