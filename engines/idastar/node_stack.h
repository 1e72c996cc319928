// The open nodes of a search with tables, and the paths that led to them.
#pragma once

#include "engines/idastar/view.h"

namespace puzzle::idastar {

// A node is some bytes. Each has a column of its own, so that a vector holds it for many nodes.
struct NodeColumns {
  // These four describe how a node in a batch was made. On the stack, the first two are absent.
  static constexpr int kTile = 0;     // This tile has slid.
  static constexpr int kMaxCost = 1;  // The node is cut off if a cost exceeds this.
  static constexpr int kMove = 2;     // This is the Move, or kNoMove.
  static constexpr int kParent = 3;   // This is its parent's place in the batch's lists.
  // From here come the cell of each piece, and then each view's columns. The first of those is its
  // cost: the depth plus the heuristic, halved. The others hold each pattern's residue, which is
  // its distance modulo 4.
  static constexpr int kCells = 4;
  static constexpr int kResiduesPerByte = 4;
  // A parent without any move gets one child with this, which the first view removes.
  static constexpr uint8_t kNoMove = 4;

  static constexpr int OfView(int patterns) {
    return 1 + (patterns + kResiduesPerByte - 1) / kResiduesPerByte;
  }
  static constexpr int kMost =
      kCells + patterns::kMaxTableCells + kMaxViews * (1 + kMaxPatterns / kResiduesPerByte);
};

// A batch is the children of the nodes that were taken off the stack together. It goes through the
// views in turn, and each removes some nodes.
struct Batch {
  static constexpr int kMaxParents = 256;  // A byte must tell them apart.
  // Only the start of a search has four moves. The rest is for a vector that overruns.
  static constexpr int kRoom = 3 * kMaxParents + 64;

  int count;
  alignas(64) Automaton::State parent_states[kMaxParents];
  alignas(64) uint32_t parent_links[kMaxParents];

  // Each has a value for each node, about the pattern whose tile has slid.
  alignas(64) uint8_t patterns[kRoom];    // This is its number in the view.
  const uint8_t* entry_bytes[kRoom];      // The entries for its set of cells start in this byte,
  alignas(64) uint8_t entry_bits[kRoom];  // at this bit.
  alignas(64) uint32_t regions[kRoom];    // This byte of the CohortIndex has the blank's region.
};

// The kernel works on the members directly. Call Reset first. It is not thread-safe.
struct NodeStack {
  static constexpr int kMaxDepth = 500;  // Half of it must fit a byte.
  // A link is a node's depth, and above kDepthBits the last step of its path.
  static constexpr int kDepthBits = 9;
  static constexpr uint32_t kDepthMask = (1 << kDepthBits) - 1;

  // Above this many nodes, they are expanded one at a time, which adds at most two for each depth.
  static constexpr int kCrowded = 6144;
  // In each column, the batch follows the stack. An odd number of cache lines spreads the columns
  // over the cache's sets.
  static constexpr int kStackRoom = kCrowded + Batch::kRoom + 1024;
  static constexpr int kBatchStart = kStackRoom;
  static constexpr int kColumnLength = kBatchStart + Batch::kRoom + 64;
  static constexpr int kUsualSteps = 1 << 17;

  // Returns the memory of a stack with room for so many steps, and for their copy in CompactSteps.
  static constexpr size_t Bytes(size_t steps = kUsualSteps) {
    return sizeof(NodeStack) + 2 * steps * sizeof(uint32_t);
  }

  // Leaves only the given node, as the start of every path. Its depth plus any heuristic must be
  // within kMaxDepth.
  void Reset(const PieceCells& board, const ViewStates& views, Automaton::State state, int depth);
  bool empty() const { return size == 0; }
  // Returns `path`, followed by the moves from the start to the node with this link.
  Moves ExtendPath(Moves path, uint32_t link) const;
  // Drops the steps that lead to no node on the stack, and makes room for many more.
  void CompactSteps();

  uint8_t* column(int number) { return bytes + number * kColumnLength; }
  uint8_t* batch_column(int number) { return column(number) + kBatchStart; }

  int size;
  Batch batch;

  alignas(64) Automaton::State states[kStackRoom];
  alignas(64) uint32_t links[kStackRoom];
  alignas(64) uint8_t bytes[NodeColumns::kMost * kColumnLength];

  // The paths form a tree of parent pointers. A step holds the index of the step before it, above
  // two bits for its move. Step 0 is the start.
  std::vector<uint32_t> steps;
  uint32_t steps_used;
};

}  // namespace puzzle::idastar
