#include "engines/idastar/node_stack.h"

namespace puzzle::idastar {

static_assert(NodeStack::kColumnLength % NodeStack::kBatchAlignment == 0);
static_assert(NodeStack::kColumnLength * NodeStack::kMaxDepth + NodeStack::kUsualSteps <
                  1 << (32 - PackedNode::kDepthBits),
              "a link must reach every step, even if no two paths share one");

void NodeStack::Reset(const ViewStates& views, Automaton::State state, int depth) {
  int word = 0;
  const auto append = [&](uint32_t value) { columns[word++ * kColumnLength] = value; };
  append(state);
  append(depth);
  for (const ViewState& view : views) {
    append(view.summary);
    for (size_t p = 0; p < view.view.patterns().size(); ++p) append(view.placements[p]);
  }
  size = 1;
  steps.resize(kUsualSteps);
  steps_used = 1;
}

Moves NodeStack::ExtendPath(Moves path, uint32_t link) const {
  path.resize(link & PackedNode::kDepthMask);
  auto move = path.rbegin();
  for (uint32_t step = link >> PackedNode::kDepthBits; step != 0; step = steps[step] >> 2) {
    *move++ = static_cast<Move>(steps[step] & 3);
  }
  return path;
}

// This is a copying collector, in which a step that has been copied holds its new index.
void NodeStack::CompactSteps() {
  constexpr uint32_t kCopied = 1u << 31;
  std::vector<uint32_t> kept = {0};
  steps[0] = kCopied;
  const auto new_index = [&](uint32_t step) -> uint32_t {
    return (steps[step] & kCopied) != 0 ? steps[step] ^ kCopied : kept.size();
  };
  for (uint32_t& link : std::span(columns + PackedNode::kLink * kColumnLength, size)) {
    uint32_t step = link >> PackedNode::kDepthBits;
    link = new_index(step) << PackedNode::kDepthBits | (link & PackedNode::kDepthMask);
    while ((steps[step] & kCopied) == 0) {
      const uint32_t old = std::exchange(steps[step], kCopied | kept.size());
      kept.push_back(old & 3);
      step = old >> 2;
      kept.back() |= new_index(step) << 2;
    }
  }
  steps_used = kept.size();
  steps.resize(std::max<size_t>(kUsualSteps, steps_used + kUsualSteps / 2));
  std::ranges::copy(kept, steps.begin());
}

}  // namespace puzzle::idastar
