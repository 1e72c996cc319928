#include "engines/idastar/pattern_tree.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "engines/idastar/pass.h"

namespace puzzle {
namespace {

constexpr int kRoundsPerPoll = 32;

// A stack on loan. Each thread keeps those it has used, because a 4x4 takes less time to solve than
// a new one takes to fault in. A paused search may hold some while its thread serves another.
class BorrowedStack {
 public:
  BorrowedStack() {
    if (Spares().empty()) Spares().push_back(std::make_unique_for_overwrite<NodeStack>());
    stack_ = std::move(Spares().back());
    Spares().pop_back();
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

}  // namespace

PatternTree::PatternTree(std::span<const RootView> views, Automaton automaton, int blank)
    : size_(views.front().view.table.layout->size()),
      automaton_(automaton),
      view_count_(views.size()) {
  root_.words[Node::kAutomaton] = automaton.Start(blank);
  for (size_t v = 0; v < views.size(); ++v) {
    const auto& [view, state] = views[v];
    views_[v] = KernelView(view, node_words_);
    root_.words[node_words_++] = state.summary;
    for (int p = 0; p < view.patterns(); ++p) root_.words[node_words_++] = state.patterns[p];
  }
}

std::vector<Subtree> PatternTree::Children(const Moves& path) const {
  const BorrowedStack stack;
  const Node parent = Follow(path, *stack);
  std::vector<Subtree> children;
  for (const Move move : kMoves) {
    if (!Automaton::Allows(parent.words[Node::kAutomaton], move)) continue;
    const bool is_goal = Step(parent, move, *stack).goal.has_value();
    if (!is_goal && stack->size == 0) continue;
    children.push_back({path, is_goal ? 0 : EstimateOf(stack->Top(node_words_))});
    children.back().path.push_back(move);
  }
  return children;
}

void PatternTree::Search(const Moves& path, Pass& pass) const {
  const Reservation memory(pass.host(),
                           sizeof(NodeStack) + NodeStack::kTrailLength * sizeof(uint32_t));
  const BorrowedStack stack;
  stack->Reset(Follow(path, *stack), node_words_);
  while (stack->size > 0) {
    const KernelResult result = Expand(Task(pass.limit()), *stack, kRoundsPerPoll);
    if (result.goal) {
      Moves moves = stack->PathTo(*result.goal);
      moves.insert(moves.begin(), path.begin(), path.end());
      pass.host().ReportSolution(moves);
    }
    if (!pass.Poll(result.nodes, result.gambles)) return;
  }
}

KernelTask PatternTree::Task(const Limit& limit) const {
  return {size_, automaton_, std::span(views_.data(), view_count_), node_words_,
          limit.Within(NodeStack::kMaxDepth)};
}

int PatternTree::EstimateOf(const Node& node) const {
  int estimate = 0;
  for (size_t v = 0; v < view_count_; ++v) {
    estimate = std::max(estimate, ViewState{node.words[views_[v].first_word]}.estimate());
  }
  return estimate;
}

// Leaves on the stack only the child, or nothing if it has no move.
KernelResult PatternTree::Step(Node node, Move move, NodeStack& stack) const {
  node.words[Node::kAutomaton] &= ~Automaton::kMoveMask | Automaton::Bit(move);
  stack.Reset(node, node_words_);
  return Expand(Task(Limit::Exactly(NodeStack::kMaxDepth)), stack, 1);
}

Node PatternTree::Follow(const Moves& path, NodeStack& stack) const {
  Node node = root_;
  for (const Move move : path) {
    Step(node, move, stack);
    if (stack.size != 1) throw std::logic_error("a path has left the search tree");
    node = stack.Top(node_words_);
  }
  return node;
}

}  // namespace puzzle
