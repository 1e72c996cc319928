#include "engines/idastar/pattern_tree.h"

namespace puzzle::idastar {
namespace {

constexpr int kNodesPerPoll = 8'000;  // They take about 0.1 ms.

// Large batches take less time for each node, but in a short iteration they put off the solution.
constexpr uint64_t kNodesOfShortIteration = 100'000;
constexpr int kFewParents = 96;

// Borrows a stack, and reserves its memory meanwhile. A 4x4 takes less time to solve than a new
// stack takes to fault in, so the process keeps up to host.threads() spares outside the budget.
class BorrowedStack {
 public:
  explicit BorrowedStack(Host host)
      : memory_(host, NodeStack::Bytes()), max_spares_(host.threads()) {
    const std::scoped_lock lock(mutex_);
    spares_.reserve(max_spares_);  // The destructor must not allocate.
    if (spares_.empty()) spares_.push_back(std::make_unique_for_overwrite<NodeStack>());
    stack_ = std::move(spares_.back());
    spares_.pop_back();
  }
  ~BorrowedStack() {
    const std::scoped_lock lock(mutex_);
    const bool has_grown = stack_->steps.capacity() > NodeStack::kUsualSteps;
    if (spares_.size() < max_spares_ && !has_grown) spares_.push_back(std::move(stack_));
  }

  NodeStack& operator*() const { return *stack_; }
  void ReserveGrowth() { memory_.Resize(NodeStack::Bytes(stack_->steps.capacity())); }

 private:
  static inline std::mutex mutex_;
  // The list is never destroyed, because a search may still be running while the process exits.
  static inline auto& spares_ = *new std::vector<std::unique_ptr<NodeStack>>;

  Reservation memory_;
  size_t max_spares_;
  std::unique_ptr<NodeStack> stack_;
};

}  // namespace

PatternTree::PatternTree(const PieceCells& board, const ViewStates& root, Automaton automaton,
                         Direction direction, std::span<const Move> path)
    : task_(board, root, automaton), root_{board, root}, direction_(direction) {
  int first_blank = board.blank();
  for (const Move move : path) first_blank -= board.size.Step(move);
  // If the automaton refuses the path, the state allows no move, and the tree is empty.
  Automaton::State& state = root_.state = automaton.Start(first_blank);
  for (const Move move : path) state = (state & Bit(move)) != 0 ? automaton.Next(state, move) : 0;
}

PatternTree PatternTree::WithViews(const ViewStates& root) const {
  PatternTree tree = *this;
  tree.task_ = {root_.board, root, task_.automaton};
  tree.root_.views = root;
  return tree;
}

PatternTree::ScalarNode PatternTree::Follow(ScalarNode node, std::span<const Move> moves) const {
  for (const Move move : moves) {
    node.state = task_.automaton.Next(node.state, move);
    const int tile = node.board.Slide(move);
    for (ViewState& view : node.views) view.Update(node.board, tile);
  }
  return node;
}

std::vector<Subtree> PatternTree::Children(const Moves& path, Iteration& /*iteration*/) const {
  const ScalarNode parent = Follow(root_, path);
  std::vector<Subtree> children;
  for (const Move move : kMoves) {
    if ((parent.state & Bit(move)) == 0) continue;
    const ScalarNode child = Follow(parent, {&move, 1});
    const bool is_dead_end = (child.state & Automaton::kMoveMask) == 0 && child.Heuristic() > 0;
    if (!is_dead_end) children.push_back(ChildOf(path, move, child.Heuristic()));
  }
  return children;
}

void PatternTree::Explore(const Moves& path, Iteration& iteration) const {
  BorrowedStack borrowed(iteration.host());
  NodeStack& stack = *borrowed;
  const ScalarNode start = Follow(root_, path);
  const int depth = static_cast<int>(path.size());
  if (start.Heuristic() > NodeStack::kMaxDepth - depth) return;
  stack.Reset(start.board, start.views, start.state, depth);
  while (!stack.empty()) {
    const Cutoff cutoff = iteration.cutoff().Within(NodeStack::kMaxDepth);
    const int parents =
        iteration.nodes() < kNodesOfShortIteration ? kFewParents : Batch::kMaxParents;
    const KernelResult result = Expand(task_, cutoff, stack, parents, kNodesPerPoll);
    if (result.goal) {
      iteration.host().ReportSolution(ToSolution(stack.ExtendPath(path, *result.goal)));
    }
    if (!iteration.Poll(result.nodes, result.speculative_nodes)) return;
    borrowed.ReserveGrowth();
  }
}

}  // namespace puzzle::idastar
