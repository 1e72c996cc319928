// The open nodes of a search with tables, and the paths that led to them.
#pragma once

#include "engines/idastar/view.h"

namespace puzzle::idastar {

// A node on the stack is a list of words. It holds no board, as its views say where every tile is.
struct PackedNode {
  static constexpr int kAutomaton = 0;  // This word is the automaton's state.
  static constexpr int kLink = 1;       // This is the depth, and above kDepthBits the last step.
  static constexpr int kViews = 2;      // From here come each view's summary and placements.
  static constexpr int kMaxWords = kViews + kMaxViews * (1 + kMaxPatterns);

  static constexpr int kDepthBits = 10;
  static constexpr uint32_t kDepthMask = (1 << kDepthBits) - 1;
};

// Keeps each word of the nodes in a column of its own, so that a vector holds one word of several.
// The kernel works on the members directly. Call Reset first. It is not thread-safe.
struct NodeStack {
  static constexpr int kMaxDepth = 500;  // No board with tables needs as many moves.
  static constexpr int kBatch = 96;      // A round expands this many nodes, a rough optimum.
  // A batch starts at a multiple of this, so that its vectors do not straddle cache lines.
  static constexpr int kBatchAlignment = 8;
  static constexpr int kMaxChildren = 4 * (kBatch + kBatchAlignment);
  // Above this many nodes, batches shrink to one node, which adds at most two for each depth.
  static constexpr int kCrowded = 4096;
  // The last 24 words are for vectors that overrun, and spread the columns over the cache's sets.
  static constexpr int kColumnLength = kCrowded + kMaxChildren + 2 * kMaxDepth + 24;
  static constexpr int kUsualSteps = 1 << 17;

  // Returns the memory of a stack with room for so many steps, and for their copy in CompactSteps.
  static constexpr size_t Bytes(size_t steps = kUsualSteps) {
    return sizeof(NodeStack) + 2 * steps * sizeof(uint32_t);
  }

  // Leaves only the given node, as the start of every path.
  void Reset(const ViewStates& views, Automaton::State state, int depth);
  // Returns `path`, followed by the moves from the start to the node with this link.
  Moves ExtendPath(Moves path, uint32_t link) const;
  // Drops the steps that lead to no node on the stack, and makes room for many more.
  void CompactSteps();

  int size;
  alignas(64) uint32_t columns[PackedNode::kMaxWords * kColumnLength];

  // The paths form a tree of parent pointers. A step holds the index of the step before it, above
  // two bits for its move. Step 0 is the start.
  std::vector<uint32_t> steps;
  uint32_t steps_used;

  // The lookup passes these from stage to stage. Each has a value for each child in the batch,
  // about the pattern whose tile has moved.
  alignas(64) uint32_t slots[kMaxChildren];    // This is the pattern's placement.
  alignas(64) uint32_t shapes[kMaxChildren];   // This is its KernelPattern::shape.
  alignas(64) uint32_t rows[kMaxChildren];     // This becomes its row of the CohortIndex.
  alignas(64) uint32_t highs[kMaxChildren];    // This is the high half of its set of cells.
  alignas(64) uint32_t entries[kMaxChildren];  // This sums up to the number of its entry.
  alignas(64) uint32_t words[kMaxChildren];    // This is the index of the word with that entry.
  uint8_t chosen[kMaxChildren];                // Each vector has a bit for each lane to copy.
};

}  // namespace puzzle::idastar
