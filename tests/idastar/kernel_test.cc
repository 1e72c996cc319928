// Holds the vector kernel equal to its scalar specification, on every instruction set.

#include "engines/idastar/kernel.h"

#include <hwy/targets.h>

#include "engines/patterns/distance_walk.h"
#include "tests/idastar/solver_fixture.h"

namespace puzzle::idastar {
namespace {

using Words = std::vector<uint32_t>;

Words WordsOf(const ViewStates& states) {
  Words words;
  for (const ViewState& state : states) {
    words.push_back(state.summary);
    std::copy_n(state.placements.begin(), state.view.patterns().size(), std::back_inserter(words));
  }
  return words;
}

uint32_t WordOf(const NodeStack& stack, int node, int word) {
  return stack.columns[word * NodeStack::kColumnLength + node];
}

Words ViewWordsOf(const NodeStack& stack, int node, const KernelTask& task) {
  Words words;
  for (int word = PackedNode::kViews; word < task.node_words; ++word) {
    words.push_back(WordOf(stack, node, word));
  }
  return words;
}

Moves PathOf(const NodeStack& stack, int node) {
  return stack.ExtendPath({}, WordOf(stack, node, PackedNode::kLink));
}

Position After(Position position, const Moves& moves) {
  for (const Move move : moves) {
    const int blank = position.FindBlank();
    std::swap(position.cells[blank], position.cells.at(position.size.Neighbor(blank, move)));
  }
  return position;
}

// These have 4-bit and 5-bit slots, both full and with empty ones, and several homes.
std::vector<std::string> LookupPartitions() {
  return {"_aaa-aaaa-abbb", "aab-a_b-abc", Partitions4x4()[0], "_aaabbbcc-aaabbbccc",
          Partitions5x5()[0]};
}

TEST(Lookup, TheScalarMoveAgreesWithAFreshLookup) {
  Random random(1);
  for (const std::string& drawing : LookupPartitions()) {
    Solver solver({drawing});
    const TestHost host;
    const TierTables tables = solver.tiers().front().Get(host.host(), PUZZLE_TABLE_PEEK).value();
    Position position = Shuffled(solver.goal().size(), solver.goal().blank(), 0, random);
    ViewStates states = LookUp(position, tables.views);
    for (int i = 0; i < 1000; ++i) {
      const Move move = kMoves[random.Below(4)];
      if (position.size.Neighbor(position.FindBlank(), move) < 0) continue;
      position = After(position, {move});
      for (ViewState& state : states) state.Slide(move);
      ASSERT_EQ(WordsOf(states), WordsOf(LookUp(position, tables.views))) << drawing;
    }
  }
}

// After each round, the stack must hold exactly the nodes that the scalar code lets through.
TEST(Lookup, TheVectorCodeAgreesWithTheScalarMoveOnEveryInstructionSet) {
  struct Reached {
    ViewStates views;
    Automaton::State state;
  };
  std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  targets.push_back(HWY_STATIC_TARGET);
  Random random(2);
  for (const std::string& drawing : LookupPartitions()) {
    Solver solver({drawing});
    const TestHost host;
    TierTables tables = solver.tiers().front().Get(host.host(), PUZZLE_TABLE_PEEK).value();
    const std::span views(tables.views.data(), std::min<size_t>(tables.views.size(), kMaxViews));
    const auto stack = std::make_unique<NodeStack>();
    size_t compared = 0;
    for (int board = 0; board < 12; ++board) {
      const Position start = Shuffled(solver.goal().size(), solver.goal().blank(), 0, random);
      const Reached root{LookUp(start, views), tables.automaton.Start(start.FindBlank())};
      const KernelTask task(root.views, tables.automaton);
      const int h = std::ranges::max(root.views, {}, &ViewState::heuristic).heuristic();
      const Cutoff cutoff{h + 6, {h + 12, (h + 4) * Speculation::kOne, Speculation::kOne / 2}};

      // While a level fits one batch, each round expands one whole level.
      std::vector<std::map<Moves, Words>> levels;
      for (std::map<Moves, Reached> level = {{{}, root}};
           !level.empty() && level.size() <= NodeStack::kBatch;) {
        levels.emplace_back();
        for (const auto& [path, parent] : std::exchange(level, {})) {
          for (const Move move : kMoves) {
            if ((parent.state & Bit(move)) == 0) continue;
            Reached child{parent.views, tables.automaton.Next(parent.state, move)};
            Moves child_path = path;
            child_path.push_back(move);
            bool is_kept = (child.state & Automaton::kMoveMask) != 0;
            for (ViewState& view : child.views) {
              view.Slide(move);
              is_kept &= view.heuristic() <= cutoff.MaxHeuristic(std::ssize(child_path));
            }
            if (!is_kept) continue;
            levels.back()[child_path] = WordsOf(child.views);
            level.emplace(child_path, child);
          }
        }
      }

      for (const int64_t target : targets) {
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        stack->Reset(root.views, root.state, 0);
        for (const std::map<Moves, Words>& expected : levels) {
          Expand(task, cutoff, *stack, 1);
          std::map<Moves, Words> found;
          for (int i = 0; i < stack->size; ++i)
            found[PathOf(*stack, i)] = ViewWordsOf(*stack, i, task);
          EXPECT_TRUE(found == expected) << drawing << " on " << hwy::TargetName(target);
          compared += expected.size();
        }
      }
      hwy::SetSupportedTargetsForTest(0);
    }
    EXPECT_GT(compared, 1000 * targets.size()) << drawing;
  }
}

// docs/idastar.md works through these numbers.
TEST(Lookup, GivesTheNumbersOfTheWorkedExample) {
  Solver solver({"_aa-baa-bbb"});
  const TestHost host;
  const TierTables tables = solver.tiers().front().Get(host.host(), PUZZLE_TABLE_PEEK).value();
  const patterns::PatternTable& table = tables.views.front().table;
  const Pattern& a = table.layout->patterns().front();
  const auto place = [](const std::array<int, 4>& cells) {
    patterns::Placement placement;
    for (int tile = 0; tile < 4; ++tile) placement.Put(tile, cells[tile]);
    return placement;
  };
  patterns::DistanceWalk walk(table, a, place({7, 5, 3, 1}), 4);
  patterns::FinishWalks({&walk, 1});
  EXPECT_EQ(walk.moves(), 8);

  const patterns::Placement after = place({4, 5, 3, 1});
  EXPECT_EQ(after.PermutationRank(), 22);
  EXPECT_EQ(a.cohorts, 230);
  EXPECT_EQ(table.cohorts.Find(after.occupied(), 0), 20);
  EXPECT_EQ(table.cohorts.Find(after.occupied(), 2), 21);
  EXPECT_EQ(table.cohorts.Find(after.occupied(), 7), 22);
  EXPECT_EQ(table.Locate(a, after, 7), 5082);
  EXPECT_EQ(table.Read(5082), 0);

  ViewState state = LookUp({{3, 3}, 0, {3, 5, 7, 4, 0, 2, 8, 1, 6}}, tables.views).front();
  EXPECT_EQ(state.heuristic(), 18);
  state.Slide(Move::kDown);
  EXPECT_EQ(state.heuristic(), 19);
}

TEST(Kernel, MakesTheSameSearchOnEveryInstructionSet) {
  Random random(5);
  for (const auto& drawings : {Partitions4x4(), Partitions5x5(), {"_aaa-aaaa-abbb"}}) {
    Solver solver(drawings);
    for (int i = 0; i < 6; ++i) {
      const Board board = RandomWalk(solver.goal(), 44, random);
      // With no other target allowed, Highway runs the portable one.
      hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
      const Solver::Outcome portable = solver.Run(board);
      hwy::SetSupportedTargetsForTest(0);
      ASSERT_GE(portable.length, 0);
      for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        EXPECT_EQ(solver.Run(board), portable) << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

// With no cutoff to speak of, the stack fills until batches shrink to one node.
TEST(Kernel, StaysWithinItsStackAndKeepsEveryPath) {
  Solver solver(Partitions5x5());
  const TestHost host;
  const TierTables tables = solver.tiers().front().Get(host.host(), PUZZLE_TABLE_PEEK).value();
  Random random(6);
  const Position start = Shuffled({5, 5}, 0, 0, random);
  const std::span view(tables.views.data(), 1);
  const KernelTask task(LookUp(start, view), tables.automaton);
  const auto stack = std::make_unique<NodeStack>();
  stack->Reset(LookUp(start, view), tables.automaton.Start(start.FindBlank()), 0);
  for (int i = 0; i < 40; ++i) {
    Expand(task, {NodeStack::kMaxDepth}, *stack, 100);
    ASSERT_LE(stack->size, NodeStack::kColumnLength - 8);
    if (i % 2 == 0) stack->CompactSteps();
    const int top = stack->size - 1;
    ASSERT_EQ(ViewWordsOf(*stack, top, task),
              WordsOf(LookUp(After(start, PathOf(*stack, top)), view)));
  }
  EXPECT_GT(stack->size, NodeStack::kCrowded);
}

}  // namespace
}  // namespace puzzle::idastar
