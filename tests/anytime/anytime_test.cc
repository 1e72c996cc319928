// The engine as a host sees it. TestHost replays every solution that is reported.
#include <gtest/gtest.h>

#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle {
namespace {

// The length of the best solution found within the limits, or -1.
int Length(const Board& board, const Board& goal, const TestLimits& limits) {
  TestHost host(limits);
  EXPECT_EQ(host.Solve(LoadEngine("anytime"), board, goal), PUZZLE_OK);
  return host.solution() ? static_cast<int>(host.solution()->size()) : -1;
}

TEST(Anytime, FindsAFirstSolutionOnEveryShapeAndGoal) {
  Random random(1);
  for (int width = 1; width <= 12; ++width) {
    for (int height = 1; height <= 12; ++height) {
      for (int round = 0; round < 10; ++round) {
        const Board goal = RandomBoard(MakeGoal({width, height}), random);
        const Board board = RandomBoard(goal, random);
        EXPECT_GE(Length(board, goal, {.first_solution = true}), 0) << board.ToString();
      }
    }
  }
}

TEST(Anytime, FindsAFirstSolutionOnTheLargestBoard) {
  Random random(2);
  const Board goal = MakeGoal({100, 100});
  const int length = Length(RandomBoard(goal, random), goal, {.first_solution = true});
  EXPECT_GT(length, 0);
  EXPECT_LE(length, 3'900'000);
}

}  // namespace
}  // namespace puzzle
