#include "engines/colouring/iteration.h"

#include <deque>
#include <mutex>

namespace puzzle::colouring {
namespace {

constexpr size_t kTasksPerThread = 32;

struct Plan {
  size_t width;    // Of a step.
  size_t slots;    // Of each ending's transposition table.
  bool is_shared;  // Whether all threads take part.
};

// Divides the deepest nodes of each stack into tasks, the best first.
std::optional<Moves> Share(const std::deque<BeamStack>& stacks, size_t width, Host host) {
  std::mutex mutex;
  std::optional<Moves> solution;
  std::atomic<bool> is_over = false;
  const size_t tasks = kTasksPerThread * host.threads();
  host.ParallelFor(tasks * stacks.size(), [&](uint64_t index, int /*worker*/) {
    const BeamStack& above = stacks[index % stacks.size()];
    const size_t count = (above.waiting() + tasks - 1) / tasks;
    const size_t first = index / stacks.size() * count;
    if (is_over || first >= above.waiting()) return;
    BeamStack stack(above, first, count);
    while (stack.waiting() > 0 && !is_over) {
      if (!stack.Advance(width)) is_over = true;
    }
    const std::scoped_lock lock(mutex);
    if (stack.solution()) solution = stack.solution();
  });
  return solution;
}

std::optional<Moves> Search(std::span<const Root> roots, Plan plan, Host host,
                            const PollFunction& poll) {
  std::deque<TranspositionTable> seen;
  std::deque<BeamStack> stacks;
  for (const Root& root : roots) {
    seen.emplace_back(host, root.graph->planes(), plan.slots, plan.is_shared);
    stacks.emplace_back(root, seen.back(), host, poll);
  }
  // The endings take turns, since either may have the solution. If the search is to be shared, each
  // step takes a whole level, until one has enough nodes.
  constexpr size_t kStepsToSharePerThread = 4;
  const size_t enough =
      plan.is_shared ? plan.width * kStepsToSharePerThread * host.threads() : SIZE_MAX;
  const auto is_due = [&](const BeamStack& stack) {
    return stack.waiting() > 0 && stack.waiting() < enough;
  };
  while (std::ranges::any_of(stacks, is_due)) {
    for (BeamStack& stack : stacks) {
      if (is_due(stack) && !stack.Advance(plan.is_shared ? enough : plan.width))
        return stack.solution();
    }
  }
  if (!plan.is_shared) return std::nullopt;
  for (BeamStack& stack : stacks) stack.Poll();
  return Share(stacks, plan.width, host);
}

}  // namespace

std::optional<Moves> Iterate(std::span<const Root> roots, double expected_nodes, Host host,
                             const PollFunction& poll) {
  // Wide steps wait less for memory and meet duplicates sooner, but find a solution later.
  constexpr double kUsualWidth = 96, kMaxWidth = 4096, kNodesPerWidth = 2000;
  constexpr double kSlotsPerNode = 0.4, kMinSlots = 256, kMaxSlots = 1 << 22;
  constexpr double kMinSecondsToShare = 2e-3;
  Plan plan{
      static_cast<size_t>(std::clamp(expected_nodes / kNodesPerWidth, kUsualWidth, kMaxWidth)),
      static_cast<size_t>(
          std::clamp(kSlotsPerNode * expected_nodes / roots.size(), kMinSlots, kMaxSlots)),
      host.threads() > 1 && expected_nodes * kSecondsPerNode > kMinSecondsToShare};
  // If memory is short, it starts again with less of everything.
  constexpr size_t kMinWidth = 4, kShrinking = 4;
  while (true) {
    try {
      return Search(roots, plan, host, poll);
    } catch (const std::bad_alloc&) {
      if (plan.width == kMinWidth && plan.slots == kMinSlots) throw;
      plan.width = std::max(plan.width / kShrinking, kMinWidth);
      plan.slots = std::max<size_t>(plan.slots / kShrinking, kMinSlots);
      plan.is_shared &= plan.width > kMinWidth;
    }
  }
}

}  // namespace puzzle::colouring
