// The stage that brings the tiles of a large board near their homes.
#include <gtest/gtest.h>

#include "engines/anytime/pressure.h"
#include "engines/anytime/stages.h"
#include "engines/puzzle/canonical.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/random.h"
#include "tests/support/test_host.h"

namespace puzzle::anytime {
namespace {

// A pull that only circles has no pressure, and one that runs down a slope has that slope's.
TEST(PressureField, FindsThePotentialOfAPull) {
  constexpr Size kSize{20, 12};
  constexpr double kAcross = 2 * std::numbers::pi / kSize.width;
  constexpr double kDown = std::numbers::pi / kSize.height;
  const TestHost host;
  PressureField field(host.host(), kSize);
  std::vector<double> potential;
  for (int cell = 0; cell < kSize.cells(); ++cell) {
    const double x = kAcross * (kSize.Column(cell) + 0.5), y = kDown * (kSize.Row(cell) + 0.5);
    const double across = std::sin(x) * std::cos(y), down = std::cos(x) * std::sin(y);
    potential.push_back(std::cos(x) * std::cos(y));
    field.SetPull(cell, (kAcross + kDown) * across, (kDown - kAcross) * down);
  }
  for (const auto& [found, wanted] : std::views::zip(field.Solve(), potential)) {
    EXPECT_NEAR(found, wanted, 0.03);
  }
}

// Returns the moves that gathering takes for each step that it brings the tiles nearer.
double MovesPerStep(Size size, int threads, Random& random) {
  const TestHost host({.threads = threads});
  const Board goal = SolvedBoard(size);
  Board board = RandomBoard(goal, random);
  const Position start = ToPosition(board, goal);
  PartialSolution solution(host.host(), start);
  Gather(host.host(), solution, {16, INFINITY, threads}, /*seed=*/0);
  const int distance = ManhattanDistance(solution.position());
  EXPECT_LT(distance, 3 * size.cells()) << size.ToString();
  const BudgetVector<Move> moves = solution.TakeMoves();
  EXPECT_EQ(board.Replay(moves), moves.size()) << size.ToString();
  return 1.0 * moves.size() / (ManhattanDistance(start) - distance);
}

TEST(Gather, WastesFewMovesOnAnyThreads) {
  Random random(1);
  for (const int threads : {1, 2, 4}) {
    EXPECT_LT(MovesPerStep({40, 40}, threads, random), threads < 4 ? 1.52 : 1.62);
    EXPECT_LT(MovesPerStep({17, 45}, threads, random), 1.8);
    EXPECT_LT(MovesPerStep({90, 5}, threads, random), 2.3);
  }
}

}  // namespace
}  // namespace puzzle::anytime
