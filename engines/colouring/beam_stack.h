// A depth-first search whose steps are wide, after Zhou and Hansen's beam-stack search: each step
// expands the best of the deepest nodes. So it starts as a beam search, which tends to find a
// solution soon, and yet leaves nothing out.
#pragma once

#include <functional>

#include "engines/colouring/choice.h"
#include "engines/colouring/transposition_table.h"
#include "engines/colouring/walk.h"

namespace puzzle::colouring {

// Counts nodes and says whether to go on, as Host::Poll does and under the same rules.
using PollFunction = std::function<bool(uint64_t nodes)>;

// Where the search of one ending starts.
struct Root {
  const Graph* graph;
  std::span<const Heuristic> heuristics;
  Node node;
  int blank;  // Its cell on the board.
  int steps;  // From the node to the goal.
  std::array<uint8_t, kMaxViews> slacks{};
  bool is_transposed;
};

// It is not thread-safe, and its arguments must outlive it. It throws std::bad_alloc.
class BeamStack {
 public:
  // Starts at the root.
  BeamStack(const Root& root, TranspositionTable& seen, Host host, const PollFunction& poll);
  // Starts with `count` of the deepest nodes of `above`, from its `first` on. That must not advance
  // any further.
  BeamStack(const BeamStack& above, size_t first, size_t count);

  // The nodes that wait in the deepest level. It is 0 once all have been searched.
  size_t waiting() const {
    return depth_ == 0 ? 0 : levels_[depth_ - 1].order.size() - levels_[depth_ - 1].done;
  }
  const std::optional<Moves>& solution() const { return solution_; }

  // Expands up to `width` nodes. Returns false if it has found a solution, or the poll has said to
  // stop.
  bool Advance(size_t width);

  // Reports the nodes since the last poll.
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
  Level& Push();
  void AddChildren(const Level& level, std::span<const uint32_t> indices, int steps_left,
                   Level& next);
  void Sort(Level& level);
  void FindSolution(std::span<const uint32_t> indices);
  void Trace(size_t depth, uint32_t index, std::vector<uint8_t>& places) const;

  static constexpr int kChildren = 768;  // At most this many are looked up together.
  static constexpr int kStride = kChildren + Batch::kPadding;
  static constexpr int kMaxWords = Batch::kFirstPlane + kMaxPlanes + kMaxViews / 4;

  const Root& root_;
  TranspositionTable& seen_;
  const Host host_;
  const PollFunction& poll_;
  const BeamStack* const above_ = nullptr;  // It holds the levels above `first_depth_`.
  const size_t first_depth_ = 0;
  const int planes_ = root_.graph->planes();
  const int words_ =
      Batch::kFirstPlane + planes_ + static_cast<int>(root_.heuristics.size() + 3) / 4;
  // A batch of parents, one of children, and the children's entries.
  BudgetVector<uint32_t> scratch_ =
      BudgetVector<uint32_t>(size_t{2 * kMaxWords + 1} * kStride, host_);
  BudgetVector<uint32_t> sorted_{host_};
  std::vector<Level> levels_;
  size_t depth_ = 0;    // The levels in use.
  uint64_t nodes_ = 0;  // Since the last poll.
  std::optional<Moves> solution_;
};

}  // namespace puzzle::colouring
