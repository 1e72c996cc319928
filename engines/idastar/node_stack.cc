#include "engines/idastar/node_stack.h"

namespace puzzle::idastar {

static_assert(NodeStack::kColumnLength % 128 == 64);
static_assert(NodeStack::kStackRoom >=
              NodeStack::kCrowded + Batch::kRoom + 2 * NodeStack::kMaxDepth);
static_assert(NodeStack::kStackRoom * NodeStack::kMaxDepth + NodeStack::kUsualSteps <
                  1 << (32 - NodeStack::kDepthBits),
              "a link must reach every step, even if no two paths share one");

void NodeStack::Reset(const PieceCells& board, const ViewStates& views, Automaton::State state,
                      int depth) {
  constexpr int kPerByte = NodeColumns::kResiduesPerByte;
  states[0] = state;
  links[0] = depth;
  int next = NodeColumns::kCells;
  for (int piece = 0; piece < board.size.cells(); ++piece) *column(next++) = board.cells[piece];
  for (const ViewState& view : views) {
    *column(next++) = (depth + view.heuristic) / 2;
    for (int p = 0; p < view.view.pattern_count(); ++p) {
      if (p % kPerByte == 0) *column(next++) = 0;
      *column(next - 1) |= view.distances[p] % 4 << 2 * (p % kPerByte);
    }
  }
  size = 1;
  steps.resize(kUsualSteps);
  steps_used = 1;
}

Moves NodeStack::ExtendPath(Moves path, uint32_t link) const {
  path.resize(link & kDepthMask);
  auto move = path.rbegin();
  for (uint32_t step = link >> kDepthBits; step != 0; step = steps[step] >> 2) {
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
  for (uint32_t& link : std::span(links, size)) {
    uint32_t step = link >> kDepthBits;
    link = new_index(step) << kDepthBits | (link & kDepthMask);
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
