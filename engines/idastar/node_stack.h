// The open nodes of a search with tables, and the paths that led to them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/patterns/partition.h"

namespace puzzle {

inline constexpr int kMaxViews = 4;

// A node is a list of words. It holds no board: its views' states say where every tile is.
struct Node {
  static constexpr int kAutomaton = 0;  // Its state.
  static constexpr int kLink = 1;       // Its depth, and above kDepthBits its step in the trail.
  static constexpr int kViews = 2;      // From here, the words in use of each ViewState.
  static constexpr int kMaxWords = kViews + kMaxViews * (1 + kMaxPatterns);

  static constexpr int kDepthBits = 10;
  static constexpr uint32_t kDepthMask = (1 << kDepthBits) - 1;

  std::array<uint32_t, kMaxWords> words{};
};

// Keeps each word of the nodes in a column of its own, so that a vector holds one word of several.
// The kernel works on the members directly. Large, and of use only after Reset. Not thread-safe.
struct NodeStack {
  static constexpr int kMaxDepth = 500;  // No board with tables needs as many moves.
  static constexpr int kBatch = 96;
  // A batch starts at a multiple of this, so that its vectors do not straddle cache lines.
  static constexpr int kBatchAlignment = 8;
  static constexpr int kMaxChildren = 4 * (kBatch + kBatchAlignment);
  // Above this many nodes, batches shrink to one node, which adds at most two for each depth.
  static constexpr int kCrowded = 4096;
  // The rest is for vectors that overrun, and spreads the columns over the cache's sets.
  static constexpr int kColumnLength = kCrowded + kMaxChildren + 2 * kMaxDepth + 24;
  static constexpr int kTrailLength = 1 << 17;

  // Leaves only `node`, as the start of every path.
  void Reset(const Node& node, int words);
  Node Top(int words) const;

  // The moves from the start to the node with this link.
  Moves PathTo(uint32_t link) const;
  // Drops the steps that lead to no node on the stack, and makes room for many more.
  void CompactTrail();

  int size;
  alignas(64) uint32_t columns[Node::kMaxWords * kColumnLength];

  // A step is the index of the step before it, above two bits for its move. Step 0 is the start.
  std::vector<uint32_t> trail;
  uint32_t steps;  // How many are in use.

  // For each child in a batch, about the pattern that its move changes:
  alignas(64) uint32_t fields[kMaxChildren];   // its word,
  alignas(64) uint32_t shapes[kMaxChildren];   // its KernelView::Pattern::shape,
  alignas(64) uint32_t entries[kMaxChildren];  // the index of its entry, as that is summed up,
  alignas(64) uint32_t reads[kMaxChildren];    // the next word to read from a table,
  alignas(64) uint32_t highs[kMaxChildren];    // and the high half of its cells.
  uint8_t chosen[kMaxChildren];                // For each vector, a bit for each lane to copy.
};

}  // namespace puzzle
