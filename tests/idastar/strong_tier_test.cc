// Checks strong tiers as they are shipped, with their large patterns and automata.

#include "tests/idastar/solver_fixture.h"

namespace puzzle::idastar {
namespace {

// Only the first view of two homes is built. Others that share its tables come with it.
void CheckStrongTier(Size size, int walk) {
  constexpr int kBackwardHome = 1;
  std::deque<Tier>& shipped = TiersFor(size);
  const TestHost holder({.threads = 2});
  for (const int home : {0, kBackwardHome}) {
    ASSERT_TRUE(shipped.back().Get(holder.host(), home, PUZZLE_TABLE_WAIT));
  }
  Solver weak(size, 0, 4, kNoDuplicates);  // It shares no table with the strong tier.
  Random random(1);
  uint64_t weak_nodes = 0, strong_nodes = 0;
  for (int solved = 0; solved < 12;) {
    const Board board = RandomWalk(weak.goal(), walk, random);
    if (board.blank() != kBackwardHome) continue;
    const Solver::Outcome expected = weak.Run(board, {.speculate = false});
    ASSERT_GT(expected.length, 0);
    TestHost host({.threads = 1 + solved++ % 2});
    SolveWith(host, board, weak.goal(),
              [&](const Position& position, Host h) { Solve(position, shipped, h, {}); });
    EXPECT_EQ(host.proven_length(), expected.length) << board.ToString();
    weak_nodes += expected.nodes;
    strong_nodes += host.nodes();
  }
  EXPECT_LT(2 * strong_nodes, weak_nodes);
}

TEST(StrongTier, AgreesWithWeakerSearchesOn5x5) { CheckStrongTier({5, 5}, 81); }
TEST(StrongTier, AgreesWithWeakerSearchesOn6x5) { CheckStrongTier({6, 5}, 71); }

}  // namespace
}  // namespace puzzle::idastar
