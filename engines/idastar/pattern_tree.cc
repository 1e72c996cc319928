#include "engines/idastar/pattern_tree.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "engines/idastar/pass.h"

namespace puzzle {
namespace {

constexpr int kRoundsPerPoll = 96;

// An empty stack. Each thread keeps those it has used, because a 4x4 takes less time to solve than
// a new one takes to fault in. A paused search may hold some while its thread serves another.
class BorrowedStack {
 public:
  BorrowedStack() {
    if (Spares().empty()) Spares().push_back(std::make_unique_for_overwrite<NodeStack>());
    stack_ = std::move(Spares().back());
    Spares().pop_back();
    stack_->size = 0;
  }
  BorrowedStack(const BorrowedStack&) = delete;
  ~BorrowedStack() { Spares().push_back(std::move(stack_)); }

  NodeStack& operator*() const { return *stack_; }
  NodeStack* operator->() const { return stack_.get(); }

 private:
  static std::vector<std::unique_ptr<NodeStack>>& Spares() {
    thread_local std::vector<std::unique_ptr<NodeStack>> spares;
    return spares;
  }

  std::unique_ptr<NodeStack> stack_;
};

int DepthOf(uint64_t path) { return static_cast<int>(path % (1 << Node::kDepthBits)); }

}  // namespace

PatternTree::PatternTree(std::span<const RootView> views, Automaton automaton, int blank)
    : size_(views.front().view.table.layout->size()),
      automaton_(automaton),
      view_count_(views.size()) {
  root_.words[Node::kAutomaton] = automaton.Start(blank);
  int word = Node::kViews;
  for (size_t v = 0; v < views.size(); ++v) {
    const auto& [view, state] = views[v];
    views_[v] = KernelView(view, word);
    root_.words[word++] = state.summary;
    for (int p = 0; p < view.patterns(); ++p) root_.words[word++] = state.patterns[p];
  }
}

std::vector<Subtree> PatternTree::Children(const Moves& path) const {
  const BorrowedStack stack;
  const Node parent = Follow(root_, path, *stack);
  std::vector<Subtree> children;
  for (const Move move : kMoves) {
    if (!Automaton::Allows(parent.words[Node::kAutomaton], move)) continue;
    const bool is_goal = Step(parent, move, *stack).goal.has_value();
    if (!is_goal && stack->size == 0) continue;
    children.push_back({path, is_goal ? 0 : EstimateOf(Top(*stack))});
    children.back().path.push_back(move);
  }
  return children;
}

void PatternTree::Search(const Moves& path, Pass& pass) const {
  const Reservation memory(pass.host(), 2 * sizeof(NodeStack));  // Report takes the second.
  const BorrowedStack stack;
  const Node origin = Follow(root_, path, *stack);
  Push(origin, *stack);
  while (stack->size > 0) {
    const KernelResult result = Expand(Task(pass.limit(), path.size()), *stack, kRoundsPerPoll);
    if (result.goal) Report(origin, path, *result.goal, pass);
    if (!pass.Poll(result.nodes)) return;
  }
}

// `goal` has only the first moves from `origin`, which `path` leads to. Searching below them finds
// a goal again, in a tiny part of the tree, and with it the next moves.
void PatternTree::Report(Node origin, Moves path, uint64_t goal, Pass& pass) const {
  const BorrowedStack stack;
  for (;;) {
    const int start = static_cast<int>(path.size());
    const int length = DepthOf(goal);
    for (int i = 0; i < std::min(length - start, Node::kPathMoves); ++i) {
      path.push_back(static_cast<Move>(goal >> (Node::kDepthBits + 2 * i) & 3));
    }
    if (std::ssize(path) == length) return pass.host().ReportSolution(path);

    origin = Follow(origin, std::span(path).subspan(start), *stack);
    Push(origin, *stack);
    KernelResult result;
    while (!result.goal) {
      // Only a solution as short from another thread can have cut this one off.
      if (stack->size == 0) return;
      result = Expand(Task(pass.limit().Within(length), path.size()), *stack, kRoundsPerPoll);
      if (!pass.Poll(result.nodes) && !result.goal) return;
    }
    goal = *result.goal;
  }
}

KernelTask PatternTree::Task(const Limit& limit, int origin) const {
  return {
      size_, automaton_, {views_.data(), view_count_}, limit.Within(NodeStack::kMaxDepth), origin};
}

int PatternTree::EstimateOf(const Node& node) const {
  int estimate = 0;
  for (size_t v = 0; v < view_count_; ++v) {
    estimate = std::max(estimate, ViewState{node.words[views_[v].first_word]}.estimate());
  }
  return estimate;
}

void PatternTree::Push(const Node& node, NodeStack& stack) const {
  const int words = Task({}, 0).node_words();
  for (int word = 0; word < words; ++word) stack.columns[word][stack.size] = node.words[word];
  ++stack.size;
}

Node PatternTree::Top(const NodeStack& stack) const {
  Node node;
  const int words = Task({}, 0).node_words();
  for (int word = 0; word < words; ++word) node.words[word] = stack.columns[word][stack.size - 1];
  return node;
}

// Leaves on the stack only the child, with no moves in its path, or nothing if it has no move.
KernelResult PatternTree::Step(Node node, Move move, NodeStack& stack) const {
  node.words[Node::kAutomaton] &= ~Automaton::kMoveMask | Automaton::Bit(move);
  stack.size = 0;
  Push(node, stack);
  const int long_ago = DepthOf(node.words[Node::kPath]) - Node::kPathMoves;
  return Expand(Task(Limit::Exactly(NodeStack::kMaxDepth), long_ago), stack, 1);
}

// Leaves the stack empty.
Node PatternTree::Follow(Node node, std::span<const Move> moves, NodeStack& stack) const {
  for (const Move move : moves) {
    Step(node, move, stack);
    if (stack.size != 1) throw std::logic_error("a path has left the search tree");
    node = Top(stack);
  }
  stack.size = 0;
  return node;
}

}  // namespace puzzle
