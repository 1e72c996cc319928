#include "engines/colouring/iteration.h"

#include <list>

#include "engines/colouring/transposition_table.h"

namespace puzzle::colouring {
namespace {

constexpr int kChildren = 768;  // At most this many are looked up together.
constexpr int kStride = kChildren + Batch::kPadding;
constexpr int kMaxWords = Batch::kFirstPlane + kMaxPlanes + kMaxViews / 4;
constexpr int kNodesPerPoll = 4096;

// A depth-first search whose steps are wide: each expands the best `width` of the deepest nodes. So
// it starts as a beam search, which tends to find a solution soon, and yet leaves nothing out. It
// is not thread-safe.
class Dive {
 public:
  Dive(const Root& root, TranspositionTable& seen, Host host, const PollFunction& poll)
      : root_(root),
        planes_(root.graph->planes()),
        words_(Batch::kFirstPlane + planes_ + (root.heuristics.size() + 3) / 4),
        seen_(seen),
        poll_(poll),
        scratch_(size_t{2 * kMaxWords + 1} * kStride, host) {}

  void StartAtRoot() {
    std::array<uint32_t, kMaxWords> node{};
    Batch{node.data(), 1, words_}.Set(0, planes_, root_.node);
    for (int slot = 0; slot < kMaxViews; ++slot) {
      node[Batch::kFirstPlane + planes_ + slot / 4] |= uint32_t{root_.slacks[slot]} << slot % 4 * 8;
    }
    Level& level = Push();
    level.nodes.assign(node.begin(), node.begin() + words_);
    level.order = {0};
  }

  // Starts with `count` of the deepest nodes of `trunk`, from its `first` on.
  void StartBelow(const Dive& trunk, size_t first, size_t count) {
    trunk_ = &trunk;
    first_depth_ = trunk.depth_ - 1;
    depth_ = 0;
    const Level& from = trunk.levels_[first_depth_];
    Level& level = Push();
    for (size_t i = first; i < std::min(first + count, from.order.size()); ++i) {
      level.order.push_back(i - first);
      level.nodes.insert(level.nodes.end(), NodeAt(from, from.order[i]),
                         NodeAt(from, from.order[i]) + words_);
    }
  }

  // The nodes that wait in the deepest level. It is 0 once all have been searched.
  size_t waiting() const {
    return depth_ == 0 ? 0 : levels_[depth_ - 1].order.size() - levels_[depth_ - 1].done;
  }
  const std::optional<Moves>& solution() const { return solution_; }

  // Takes one step. Returns false if it has found a solution, or the poll has said to stop.
  bool Advance(size_t width) {
    const size_t parent_depth = depth_ - 1;
    const int steps_left = root_.steps - first_depth_ - parent_depth;
    const size_t end = levels_[parent_depth].done + std::min(width, waiting());
    if (steps_left > 0) Push();
    Level& level = levels_[parent_depth];
    const size_t most = kChildren / root_.graph->side(steps_left % 2).steps.size();
    for (size_t count; level.done < end && !solution_; level.done += count) {
      count = std::min(most, end - level.done);
      const std::span parents = std::span(level.order).subspan(level.done, count);
      steps_left > 0 ? AddChildren(level, parents, steps_left - 1, levels_[parent_depth + 1])
                     : FindSolution(parents);
      if (nodes_ >= kNodesPerPoll && !Poll()) return false;
    }
    if (steps_left > 0) Sort(levels_[parent_depth + 1]);
    while (depth_ > 0 && waiting() == 0) --depth_;
    return depth_ > 0 && !solution_ ? true : Poll() && !solution_;
  }

  bool Poll() { return poll_(std::exchange(nodes_, 0)); }

 private:
  // The children of one step. A node's words are as in a Batch, and its tag is its parent's index.
  struct Level {
    explicit Level(Host host) : nodes(host), order(host) {}

    BudgetVector<uint32_t> nodes;
    BudgetVector<uint32_t> order;  // Indices of nodes, the best first.
    size_t done = 0;               // So many of those have been expanded.
  };

  const uint32_t* NodeAt(const Level& level, size_t index) const {
    return &level.nodes[index * words_];
  }

  Level& Push() {
    if (depth_ == levels_.size()) levels_.emplace_back(scratch_.get_allocator().host);
    Level& level = levels_[depth_++];
    level.nodes.clear();
    level.order.clear();
    level.done = 0;
    return level;
  }

  void AddChildren(const Level& level, std::span<const uint32_t> indices, int steps_left,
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
    for (size_t slot = 0; slot < root_.heuristics.size() && children.count > 0; ++slot) {
      const auto [view, table] = root_.heuristics[slot];
      Locate(*root_.graph, *view, side, children, table, entries);
      Prune(planes_, slot, steps_left, table, entries, children);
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
  void Sort(Level& level) {
    constexpr size_t kMinNodes = 32;
    if (level.order.size() < kMinNodes) return;
    constexpr int kMaxScore = 127;
    const auto rank = [&](uint32_t index) {
      uint32_t sum = 0;
      for (int word = Batch::kFirstPlane + planes_; word < words_; ++word)
        sum += NodeAt(level, index)[word];
      return kMaxScore - std::min<uint32_t>(sum * 0x01010101 >> 24, kMaxScore);
    };
    std::array<uint32_t, kMaxScore + 2> starts{};
    for (const uint32_t index : level.order) ++starts[rank(index) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted_.resize(level.order.size());
    for (const uint32_t index : level.order) sorted_[starts[rank(index)]++] = index;
    level.order.swap(sorted_);
  }

  void FindSolution(std::span<const uint32_t> indices) {
    for (const uint32_t index : indices) {
      const uint32_t* node = NodeAt(levels_[depth_ - 1], index);
      const std::optional<int> end =
          root_.graph->FindGoal(Batch{const_cast<uint32_t*>(node), 1, words_}.Get(0, planes_));
      if (!end) continue;
      std::vector<uint8_t> places(root_.steps + 1);
      Trace(depth_ - 1, index, places);
      solution_ = root_.graph->MovesAlong(root_.blank, places, *end);
      Symmetry{.transpose = root_.is_transposed}.ApplyToEach(*solution_);
      return;
    }
  }

  // Writes the places of a node and of its ancestors, each at its depth.
  void Trace(size_t depth, uint32_t index, std::vector<uint8_t>& places) const {
    const uint32_t* node = NodeAt(levels_[depth], index);
    places[first_depth_ + depth] = node[Batch::kPlace];
    if (depth > 0) return Trace(depth - 1, node[Batch::kTag], places);
    if (first_depth_ > 0) trunk_->Trace(first_depth_ - 1, node[Batch::kTag], places);
  }

  const Root& root_;
  const int planes_;
  const int words_;
  TranspositionTable& seen_;
  const PollFunction& poll_;
  BudgetVector<uint32_t> scratch_;
  BudgetVector<uint32_t> sorted_{scratch_.get_allocator()};
  const Dive* trunk_ = nullptr;  // It holds the levels above `first_depth_`.
  size_t first_depth_ = 0;
  std::vector<Level> levels_;
  size_t depth_ = 0;    // The levels in use.
  uint64_t nodes_ = 0;  // Since the last poll.
  std::optional<Moves> solution_;
};

}  // namespace

uint64_t MinIterationBytes() { return 1 << 20; }

std::optional<Moves> Iterate(std::span<const Root> roots, double expected_nodes, Host host,
                             const PollFunction& poll) {
  // Wide steps wait less for memory and meet duplicates sooner, but find a solution later.
  constexpr double kMinWidth = 96, kMaxWidth = 4096, kNodesPerWidth = 2000;
  constexpr double kSlotsPerNode = 0.4;
  constexpr double kMinSecondsToShare = 2e-3;
  constexpr size_t kTasksPerThread = 32;
  const bool is_shared =
      host.threads() > 1 && expected_nodes * kSecondsPerNode > kMinSecondsToShare;
  size_t width = std::clamp(expected_nodes / kNodesPerWidth, kMinWidth, kMaxWidth);
  constexpr size_t kBytesPerWidth = 1 << 14;
  while (width > kMinWidth && !Reservation(host).TryResize(width * kBytesPerWidth * host.threads()))
    width /= 2;
  std::list<TranspositionTable> seen;
  std::list<Dive> dives;
  for (const Root& root : roots) {
    seen.emplace_back(host, root.graph->planes(), kSlotsPerNode * expected_nodes / roots.size(),
                      is_shared);
    dives.emplace_back(root, seen.back(), host, poll).StartAtRoot();
  }

  // The endings take turns, since either may have the solution. With several threads this is a
  // breadth-first search, which ends when there are enough nodes to share.
  const size_t enough = is_shared ? width * kTasksPerThread * host.threads() / 8 : SIZE_MAX;
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (Dive& dive : dives) {
      if (dive.waiting() == 0 || dive.waiting() >= enough) continue;
      if (!dive.Advance(is_shared ? enough : width)) return dive.solution();
      goes_on = true;
    }
  }
  if (!is_shared) return std::nullopt;

  std::mutex mutex;
  std::optional<Moves> solution;
  std::atomic<bool> is_over = false;
  const size_t tasks = kTasksPerThread * host.threads();
  host.ParallelFor(tasks * roots.size(), [&](uint64_t index, int /*worker*/) {
    const size_t ending = index % roots.size();
    const Dive& trunk = *std::next(dives.begin(), ending);
    const size_t count = (trunk.waiting() + tasks - 1) / tasks;
    const size_t first = index / roots.size() * count;
    if (is_over || first >= trunk.waiting()) return;
    Dive dive(roots[ending], *std::next(seen.begin(), ending), host, poll);
    dive.StartBelow(trunk, first, count);
    while (dive.waiting() > 0 && !is_over) {
      if (!dive.Advance(width)) is_over = true;
    }
    const std::scoped_lock lock(mutex);
    if (dive.solution()) solution = dive.solution();
  });
  for (Dive& dive : dives) dive.Poll();
  return solution;
}

}  // namespace puzzle::colouring
