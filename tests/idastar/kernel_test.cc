// Holds the vector kernel equal to its scalar specification, on every instruction set.

#include "engines/idastar/kernel.h"

#define HWY_WANT_AVX3_DL  // Otherwise Highway leaves it out of its list of targets.
#include <hwy/targets.h>

#include "engines/patterns/distance_walk.h"
#include "tests/idastar/solver_fixture.h"

namespace puzzle::idastar {
namespace {

// These have each width of the vector code, patterns that lack tiles, and several homes.
std::deque<Solver> LookupSolvers() {
  std::deque<Solver> solvers;
  for (const std::string& drawing : {std::string("_aaa-aaaa-abbb"), std::string("aab-a_b-abc"),
                                     Partitions4x4()[0], Partitions5x5()[0]}) {
    solvers.emplace_back(std::vector{drawing});
  }
  for (const auto& [size, home, tiles] :
       {std::tuple(Size{9, 2}, 3, 5), {{8, 4}, 9, 3}, {{11, 3}, 0, 3}, {{7, 6}, 15, 3}}) {
    solvers.emplace_back(size, home, tiles, 200);
  }
  return solvers;
}

std::vector<int64_t> AllTargets() {
  std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  targets.push_back(HWY_STATIC_TARGET);
  return targets;
}

TEST(Lookup, TheScalarMoveAgreesWithAFreshLookup) {
  Random random(1);
  for (Solver& solver : LookupSolvers()) {
    const TestHost host;
    const Views views = solver.Tables(host.host()).views;
    PieceCells board(Shuffled(solver.goal().size(), solver.goal().blank(), 0, random));
    ViewStates states = LookUp(board, views);
    for (int i = 0; i < 300; ++i) {
      const Move move = kMoves[random.Below(4)];
      if (board.size.Neighbor(board.blank(), move) < 0) continue;
      const int tile = board.Slide(move);
      for (auto [state, fresh] : std::views::zip(states, LookUp(board, views))) {
        state.Update(board, tile);
        ASSERT_EQ(state.distances, fresh.distances) << board.size.ToString();
        ASSERT_EQ(state.heuristic, fresh.heuristic);
      }
    }
  }
}

// Returns the nodes generated below a node, and those kept beyond the threshold, by plain
// recursion.
std::pair<uint64_t, uint64_t> CountBelow(const PieceCells& board, const ViewStates& views,
                                         Automaton automaton, Automaton::State state, int depth,
                                         const Cutoff& cutoff) {
  uint64_t nodes = 0, speculative = 0;
  for (const Move move : kMoves) {
    if ((state & Bit(move)) == 0) continue;
    ++nodes;
    PieceCells child = board;
    ViewStates states = views;
    const int tile = child.Slide(move);
    for (ViewState& view : states) view.Update(child, tile);
    const int heuristic = std::ranges::max(states, {}, &ViewState::heuristic).heuristic;
    if (heuristic > cutoff.MaxHeuristic(depth + 1)) continue;
    const auto below =
        CountBelow(child, states, automaton, automaton.Next(state, move), depth + 1, cutoff);
    nodes += below.first;
    speculative += below.second + (depth + 1 + heuristic > cutoff.threshold);
  }
  return {nodes, speculative};
}

// One wrong lookup would change the cost of a whole subtree, and so the counts.
void ExpectTheScalarCounts(Solver& solver, uint64_t least_nodes, Random& random) {
  const TestHost host;
  const auto [automaton, views] = solver.Tables(host.host());
  const auto stack = std::make_unique<NodeStack>();
  for (uint64_t compared = 0, boards = 0; compared < least_nodes; ++boards) {
    const Size size = solver.goal().size();
    const int walk = size.cells() <= 25 ? 0 : 100;  // A large uniform board has too many nodes.
    const PieceCells board(Shuffled(size, solver.goal().blank(), walk, random));
    const ViewStates root = LookUp(board, views);
    const int h = std::ranges::max(root, {}, &ViewState::heuristic).heuristic;
    const int threshold = h + 2 * static_cast<int>(boards % 3);
    const Cutoff cutoff{threshold,
                        {threshold + 2, (h + 2) * Speculation::kOne, Speculation::kOne * 7 / 8}};
    const Automaton::State start = automaton.Start(board.blank());
    const auto expected = CountBelow(board, root, automaton, start, 0, cutoff);
    compared += expected.first;
    for (const int64_t target : AllTargets()) {
      hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
      std::pair<uint64_t, uint64_t> counted;
      for (stack->Reset(board, root, start, 0); !stack->empty();) {
        const KernelResult result =
            Expand({board, root, automaton}, cutoff, *stack, Batch::kMaxParents, 1000);
        counted = {counted.first + result.nodes, counted.second + result.speculative_nodes};
      }
      EXPECT_EQ(counted, expected) << board.size.ToString() << " on " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Lookup, TheVectorCodeAgreesWithTheScalarMoveOnEveryInstructionSet) {
  Random random(2);
  for (Solver& solver : LookupSolvers()) ExpectTheScalarCounts(solver, 20'000, random);
}

TEST(Lookup, TheVectorCodeAgreesOnTheLargestBoards) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "its tables take minutes under a sanitizer";
#endif
  Random random(3);
  Solver largest({8, 8}, 0, 4, 200), seven_tiles({"_aaaa-aaabb-bbbcc-cccdd"});
  ExpectTheScalarCounts(largest, 20'000, random);
  ExpectTheScalarCounts(seven_tiles, 20'000, random);
}

// docs/idastar.md works through these numbers.
TEST(Lookup, GivesTheNumbersOfTheWorkedExample) {
  Solver solver({"_aa-baa-bbb"});
  const TestHost host;
  const Views views = solver.Tables(host.host()).views;
  const patterns::PatternTable table = views.front().Table(0);
  const auto place = [](const std::array<int, 4>& cells) {
    patterns::Placement placement;
    for (int tile = 0; tile < 4; ++tile) placement.Put(tile, cells[tile]);
    return placement;
  };
  patterns::DistanceWalk walk(table, place({3, 7, 1, 5}), 4);
  patterns::FinishWalks({&walk, 1});
  EXPECT_EQ(walk.moves(), 8);

  const patterns::Placement after = place({3, 4, 1, 5});
  EXPECT_EQ(after.PermutationRank(), 4);
  EXPECT_EQ(table.pattern->cohorts(), 230);
  EXPECT_EQ(table.index.Find(after.occupied(), 0), 21);
  EXPECT_EQ(table.index.Find(after.occupied(), 2), 22);
  EXPECT_EQ(table.index.Find(after.occupied(), 7), 20);
  EXPECT_EQ(table.Locate(after, 7), 940);
  EXPECT_EQ(table.Read(940), 0);

  PieceCells board({{3, 3}, 0, {3, 5, 7, 4, 0, 2, 8, 1, 6}});
  ViewState state = LookUp(board, views).front();
  EXPECT_EQ(state.heuristic, 18);
  state.Update(board, board.Slide(Move::kDown));
  EXPECT_EQ(views.front().layout->patterns.front().Place(board), after);
  EXPECT_EQ(state.heuristic, 19);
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
  const auto [automaton, views] = solver.Tables(host.host());
  Random random(6);
  const PieceCells start(Shuffled({5, 5}, 0, 0, random));
  const ViewStates root = LookUp(start, {views.data(), 1});
  const auto stack = std::make_unique<NodeStack>();
  stack->Reset(start, root, automaton.Start(start.blank()), 0);
  int most = 0;
  for (int i = 0; i < 60; ++i) {
    Expand({start, root, automaton}, {NodeStack::kMaxDepth}, *stack, Batch::kMaxParents, 2000);
    most = std::max(most, stack->size);
    if (i % 2 == 0) stack->CompactSteps();
    const int top = stack->size - 1;
    PieceCells board = start;
    for (const Move move : stack->ExtendPath({}, stack->links[top])) board.Slide(move);
    for (int piece = 0; piece < board.size.cells(); ++piece) {
      ASSERT_EQ(stack->column(NodeColumns::kCells + piece)[top], board.cells[piece]);
    }
  }
  EXPECT_GT(most, NodeStack::kCrowded);
  EXPECT_LE(most, NodeStack::kStackRoom - 64);
}

}  // namespace
}  // namespace puzzle::idastar
