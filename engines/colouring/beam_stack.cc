#include "engines/colouring/beam_stack.h"

namespace puzzle::colouring {

BeamStack::BeamStack(const Root& root, TranspositionTable& seen, Host host,
                     const PollFunction& poll)
    : root_(root), seen_(seen), host_(host), poll_(poll) {
  std::array<uint32_t, kMaxWords> node{};
  Batch{node.data(), 1, words_}.Set(0, planes_, root.node);
  for (int view = 0; view < kMaxViews; ++view) {
    node[Batch::kFirstPlane + planes_ + view / 4] |= uint32_t{root.slacks[view]} << view % 4 * 8;
  }
  Level& level = Push();
  level.nodes.assign(node.begin(), node.begin() + words_);
  level.order = {0};
}

BeamStack::BeamStack(const BeamStack& above, size_t first, size_t count)
    : root_(above.root_),
      seen_(above.seen_),
      host_(above.host_),
      poll_(above.poll_),
      above_(&above),
      first_depth_(above.depth_ - 1) {
  const Level& from = above.levels_[first_depth_];
  Level& level = Push();
  for (size_t i = first; i < std::min(first + count, from.order.size()); ++i) {
    const uint32_t* node = NodeAt(from, from.order[i]);
    level.order.push_back(i - first);
    level.nodes.insert(level.nodes.end(), node, node + words_);
  }
}

bool BeamStack::Advance(size_t width) {
  constexpr uint64_t kNodesPerPoll = 4096;
  const size_t parent_depth = depth_ - 1;
  const int steps_left = root_.steps - first_depth_ - parent_depth;
  const size_t end = levels_[parent_depth].done + std::min(width, waiting());
  if (steps_left > 0) Push();
  Level& level = levels_[parent_depth];
  const size_t most = kChildren / root_.graph->side(steps_left % 2).steps.size();
  while (level.done < end && !solution_) {
    const auto parents =
        std::span(level.order).subspan(level.done, std::min(most, end - level.done));
    level.done += parents.size();
    steps_left > 0 ? AddChildren(level, parents, steps_left - 1, levels_[parent_depth + 1])
                   : FindSolution(parents);
    if (nodes_ >= kNodesPerPoll && !Poll()) return false;
  }
  if (steps_left > 0) Sort(levels_[parent_depth + 1]);
  while (depth_ > 0 && waiting() == 0) --depth_;
  const bool has_ended = depth_ == 0 || solution_;
  if (has_ended && !Poll()) return false;
  return !solution_;
}

BeamStack::Level& BeamStack::Push() {
  if (depth_ == levels_.size()) levels_.emplace_back(host_);
  Level& level = levels_[depth_++];
  level.nodes.clear();
  level.order.clear();
  level.done = 0;
  return level;
}

void BeamStack::AddChildren(const Level& level, std::span<const uint32_t> indices, int steps_left,
                            Level& next) {
  Batch parents{scratch_.data(), kStride, words_, static_cast<int>(indices.size())};
  Batch children{parents.column(kMaxWords), kStride, words_};
  uint32_t* entries = children.column(kMaxWords);
  for (int i = 0; i < parents.count; ++i) {
    const uint32_t* node = NodeAt(level, indices[i]);
    for (int word = 0; word < words_; ++word) parents.column(word)[i] = node[word];
    parents.column(Batch::kTag)[i] = indices[i];
  }
  const int side = steps_left % 2;
  Expand(*root_.graph, 1 - side, parents, children);
  nodes_ += children.count;
  for (size_t index = 0; index < root_.heuristics.size() && children.count > 0; ++index) {
    const auto [view, table] = root_.heuristics[index];
    Locate(*root_.graph, *view, side, children, table, entries);
    Prune(planes_, index, steps_left, table, entries, children);
  }

  const size_t first = next.nodes.size() / words_;
  next.nodes.resize((first + children.count) * words_);
  uint32_t* nodes = next.nodes.data() + first * words_;
  std::array<uint32_t*, kChildren> slots;
  for (int i = 0; i < children.count; ++i) {
    uint32_t* node = nodes + static_cast<ptrdiff_t>(i * words_);
    for (int word = 0; word < words_; ++word) node[word] = children.column(word)[i];
    slots[i] = seen_.Find(node + Batch::kFirstPlane);
  }
  for (int i = 0; i < children.count; ++i) {
    if (seen_.IsNew(slots[i], NodeAt(next, first + i) + Batch::kFirstPlane, steps_left))
      next.order.push_back(first + i);
  }
}

// A counting sort that puts the nodes with the most slack first.
void BeamStack::Sort(Level& level) {
  constexpr size_t kMinNodes = 32;
  if (level.order.size() < kMinNodes) return;
  constexpr int kMaxScore = 127;
  const auto rank = [&](uint32_t index) {
    uint32_t sum = 0;
    for (int word = Batch::kFirstPlane + planes_; word < words_; ++word)
      sum += NodeAt(level, index)[word];
    // The product has the sum of all bytes in its highest.
    return kMaxScore - std::min<uint32_t>(sum * 0x01010101 >> 24, kMaxScore);
  };
  std::array<uint32_t, kMaxScore + 2> starts{};
  for (const uint32_t index : level.order) ++starts[rank(index) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted_.resize(level.order.size());
  for (const uint32_t index : level.order) sorted_[starts[rank(index)]++] = index;
  level.order.swap(sorted_);
}

void BeamStack::FindSolution(std::span<const uint32_t> indices) {
  for (const uint32_t index : indices) {
    Node node{NodeAt(levels_[depth_ - 1], index)[Batch::kPlace]};
    std::copy_n(NodeAt(levels_[depth_ - 1], index) + Batch::kFirstPlane, planes_,
                node.planes.begin());
    const std::optional<int> end = root_.graph->FindGoal(node);
    if (!end) continue;
    std::vector<uint8_t> places(root_.steps + 1);
    Trace(depth_ - 1, index, places);
    solution_ = root_.graph->MovesAlong(root_.blank, places, *end);
    Symmetry{.transpose = root_.is_transposed}.ApplyToEach(*solution_);
    return;
  }
}

// Writes the places of a node and of its ancestors, each at its depth.
void BeamStack::Trace(size_t depth, uint32_t index, std::vector<uint8_t>& places) const {
  const uint32_t* node = NodeAt(levels_[depth], index);
  places[first_depth_ + depth] = node[Batch::kPlace];
  if (depth > 0) return Trace(depth - 1, node[Batch::kTag], places);
  if (first_depth_ > 0) above_->Trace(first_depth_ - 1, node[Batch::kTag], places);
}

}  // namespace puzzle::colouring
