#include "engines/idastar/iteration.h"

#include <tuple>

namespace puzzle::idastar {
namespace {

// These sizes are rough choices, with no measurement in the repository. Splitting lets threads
// share an iteration. On one thread it only finds solutions sooner.
constexpr double kMinSecondsToShare = 1e-3;
constexpr double kMinSecondsToOrder = 1e-2;
// A subtree starts and ends with batches that are nearly empty, so it should not be too small.
constexpr double kSecondsPerSubtree = 1e-3;
constexpr int kMinSubtreesPerThread = 8;
// A narrow tree may never yield enough subtrees, and its paths would grow long.
constexpr size_t kMaxSplitsPerSubtree = 4;
constexpr size_t kComparisonsPerPoll = 1 << 14;

}  // namespace

bool Iteration::Run(const Tree& tree, double expected_nodes) {
  const int threads = host_.threads();
  const double seconds = expected_nodes * tree.SecondsPerNode();
  if (seconds < (threads == 1 ? kMinSecondsToOrder : kMinSecondsToShare)) {
    tree.Explore({}, *this);
  } else {
    const double count =
        std::clamp<double>(seconds / kSecondsPerSubtree, kMinSubtreesPerThread * threads,
                           kMaxSubtreesPerThread * threads);
    Reservation memory(host_);
    const std::vector<Subtree> subtrees = Split(tree, static_cast<size_t>(count), memory);
    host_.ParallelFor(subtrees.size(), [&](uint64_t index, int) {
      if (!stopped_) tree.Explore(subtrees[index].path, *this);
    });
    Poll();  // If the host has skipped a task, this poll is false and marks the iteration stopped.
  }
  return !stopped_;
}

bool Iteration::Poll(uint64_t nodes, uint64_t speculative_nodes) {
  speculative_nodes_ += speculative_nodes;
  nodes_ += nodes;
  if (!poll_(nodes) || nodes_ > max_nodes_) stopped_ = true;
  return !stopped_;
}

// Divides the tree into about `count` subtrees, by dividing the one that looks largest each time.
// Returns them nearest to the goal first, because those are the likeliest to hold a solution.
std::vector<Subtree> Iteration::Split(const Tree& tree, size_t count, Reservation& memory) {
  // A subtree looks larger if its root's depth plus heuristic is smaller, and then if it is
  // shallower.
  const auto cost = [](const Subtree& s) {
    return std::pair(s.path.size() + s.heuristic, s.path.size());
  };
  std::vector<Subtree> heap = {{{}, tree.Heuristic()}};
  for (size_t splits = 1;
       !heap.empty() && heap.size() < count && splits < kMaxSplitsPerSubtree * count; ++splits) {
    std::ranges::pop_heap(heap, std::greater(), cost);
    std::vector<Subtree> children = tree.Children(heap.back().path, *this);
    // A vector's capacity is at most twice its size.
    const size_t bytes_each =
        std::max(kBytesPerSubtree, 2 * (sizeof(Subtree) + heap.back().path.size()));
    memory.Resize(std::max<uint64_t>(memory.bytes(), heap.size() * bytes_each));
    heap.pop_back();
    if (!Poll(children.size())) return {};
    for (Subtree& child : children) {
      if (child.heuristic > cutoff().MaxHeuristic(static_cast<int>(child.path.size()))) continue;
      if (child.heuristic == 0) {
        host_.ReportSolution(tree.ToSolution(child.path));
        continue;
      }
      heap.push_back(std::move(child));
      std::ranges::push_heap(heap, std::greater(), cost);
    }
  }
  size_t comparisons = 0;
  std::ranges::sort(heap, [&](const Subtree& a, const Subtree& b) {
    if (++comparisons % kComparisonsPerPoll == 0) Poll();
    return std::tie(a.heuristic, a.path) < std::tie(b.heuristic, b.path);
  });
  return heap;
}

}  // namespace puzzle::idastar
