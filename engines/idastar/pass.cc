#include "engines/idastar/pass.h"

#include <algorithm>
#include <tuple>

namespace puzzle {
namespace {

// Splitting lets threads share a pass. On one thread it only finds solutions sooner.
constexpr double kLeastSecondsToShare = 1e-3;
constexpr double kLeastSecondsToOrder = 1e-2;
// A subtree starts and ends with batches that are nearly empty, so it should not be too small.
constexpr double kSecondsPerSubtree = 1e-3;
constexpr int kLeastSubtreesPerThread = 8;
constexpr int kMostSubtreesPerThread = 1024;

}  // namespace

bool Pass::Run(const Tree& tree, double expected_nodes) {
  const int threads = host_.threads();
  const double seconds = expected_nodes * tree.SecondsPerNode();
  if (seconds < (threads == 1 ? kLeastSecondsToOrder : kLeastSecondsToShare)) {
    tree.Search({}, *this);
  } else {
    const double count =
        std::clamp<double>(seconds / kSecondsPerSubtree, kLeastSubtreesPerThread * threads,
                           kMostSubtreesPerThread * threads);
    const std::vector<Subtree> subtrees = Split(tree, static_cast<size_t>(count));
    host_.ParallelFor(subtrees.size(), [&](uint64_t index, int) {
      if (!stopped_) tree.Search(subtrees[index].path, *this);
    });
    Poll();  // The host skips tasks only once this is false.
  }
  return !stopped_;
}

bool Pass::Poll(uint64_t nodes, uint64_t gambles) {
  gambles_ += gambles;
  nodes_ += nodes;
  if (!poll_(nodes) || nodes_ > max_nodes_) stopped_ = true;
  return !stopped_;
}

// Divides the tree into about `count` subtrees, by dividing the one that looks largest each time.
// Returns them nearest to the goal first: those are the likeliest to hold a solution.
std::vector<Subtree> Pass::Split(const Tree& tree, size_t count) {
  const auto looks_smaller = [](const Subtree& a, const Subtree& b) {
    const auto spent = [](const Subtree& s) {
      return std::pair(s.path.size() + s.estimate, s.path.size());
    };
    return spent(a) > spent(b);
  };
  std::vector<Subtree> heap = {{{}, tree.Estimate()}};
  // In a narrow tree the count may never be reached, and paths would grow long.
  for (size_t splits = 1; !heap.empty() && heap.size() < count && splits < 4 * count; ++splits) {
    std::ranges::pop_heap(heap, looks_smaller);
    std::vector<Subtree> children = tree.Children(heap.back().path);
    heap.pop_back();
    if (!Poll(children.size())) return {};
    for (Subtree& child : children) {
      if (child.estimate > limit().MaxEstimate(static_cast<int>(child.path.size()))) continue;
      if (child.estimate == 0) {
        host_.ReportSolution(child.path);
        continue;
      }
      heap.push_back(std::move(child));
      std::ranges::push_heap(heap, looks_smaller);
    }
  }
  std::ranges::sort(heap, {}, [](const Subtree& s) { return std::tie(s.estimate, s.path); });
  return heap;
}

}  // namespace puzzle
