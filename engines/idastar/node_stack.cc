#include "engines/idastar/node_stack.h"

#include <algorithm>

namespace puzzle {

static_assert(NodeStack::kColumnLength % NodeStack::kBatchAlignment == 0);
static_assert(NodeStack::kColumnLength * NodeStack::kMaxDepth + NodeStack::kTrailLength <
                  1 << (32 - Node::kDepthBits),
              "a link must reach every step, even if no two paths share one");

void NodeStack::Reset(const Node& node, int words) {
  for (int word = 0; word < words; ++word) columns[word * kColumnLength] = node.words[word];
  columns[Node::kLink * kColumnLength] &= Node::kDepthMask;
  size = 1;
  trail.resize(kTrailLength);
  steps = 1;
}

Node NodeStack::Top(int words) const {
  Node node;
  for (int word = 0; word < words; ++word) {
    node.words[word] = columns[word * kColumnLength + size - 1];
  }
  return node;
}

Moves NodeStack::PathTo(uint32_t link) const {
  Moves moves;
  moves.reserve(link & Node::kDepthMask);
  for (uint32_t step = link >> Node::kDepthBits; step != 0; step = trail[step] >> 2) {
    moves.push_back(static_cast<Move>(trail[step] & 3));
  }
  std::ranges::reverse(moves);
  return moves;
}

// A copying collector: a step that has been copied holds its new index.
void NodeStack::CompactTrail() {
  constexpr uint32_t kCopied = 1u << 31;
  std::vector<uint32_t> kept = {0};
  trail[0] = kCopied;
  const auto new_index = [&](uint32_t step) -> uint32_t {
    return (trail[step] & kCopied) != 0 ? trail[step] ^ kCopied : kept.size();
  };
  for (uint32_t& link : std::span(columns + Node::kLink * kColumnLength, size)) {
    uint32_t step = link >> Node::kDepthBits;
    link = new_index(step) << Node::kDepthBits | (link & Node::kDepthMask);
    while ((trail[step] & kCopied) == 0) {
      const uint32_t old = std::exchange(trail[step], kCopied | kept.size());
      kept.push_back(old & 3);
      step = old >> 2;
      kept.back() |= new_index(step) << 2;
    }
  }
  steps = kept.size();
  trail.resize(std::max<size_t>(kTrailLength, steps + kTrailLength / 2));
  std::ranges::copy(kept, trail.begin());
}

}  // namespace puzzle
