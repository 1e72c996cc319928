// The engine as a host sees it. TestHost replays every solution that is reported. Effort is set in
// polls, not seconds, so that results are the same on any machine.
#include <gtest/gtest.h>

#include <functional>
#include <ranges>

#include "engines/anytime/partial_solution.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle::anytime {
namespace {

// Returns the length of the best solution found within the limits. Finding none fails the test.
int Length(const Board& board, const Goal& goal, const TestLimits& limits) {
  TestHost host(limits);
  EXPECT_EQ(host.Solve(LoadEngine("anytime"), board, goal), PUZZLE_OK);
  EXPECT_TRUE(host.solution()) << "no solution on " << board.size().ToString();
  return host.solution() ? puzzle::Length(limits.metric, *host.solution()) : INT_MAX;
}

int FirstLength(const Board& board, const Board& goal) {
  return Length(board, goal, {.first_solution = true});
}

// Returns whether the engine finds a solution of at most `moves` within so many polls.
bool Reaches(const Board& board, const Board& goal, int moves, uint64_t polls,
             uint64_t memory_bytes = TestLimits().memory_bytes) {
  const TestLimits limits{.polls = polls,
                          .memory_bytes = memory_bytes,
                          .upper_bound = moves + 1,
                          .first_solution = true};
  return Length(board, goal, limits) <= moves;
}

uint64_t MinMemory(const Board& goal) {
  const Position position = Canonicalize(goal, goal).position;
  const auto problem = ToProblem(position, Metric::kTiles);
  return LoadEngine("anytime").min_memory(&problem);
}

// The solvable board that has, where it can, the tile of cell source(x, y) of the goal at (x, y).
Board Rearranged(const Board& goal, const std::function<int(int, int)>& source) {
  const Size size = goal.size();
  std::vector<uint32_t> tiles(size.cells());
  for (int cell = 0; cell < size.cells(); ++cell) {
    tiles[cell] = goal.tiles()[source(size.Column(cell), size.Row(cell))];
  }
  if (!IsSolvable(Board(size, tiles), goal)) std::swap(tiles[1], tiles[2]);
  return {size, tiles};
}

TEST(Anytime, FindsAFirstSolutionOnEveryShapeAndGoal) {
  Random random(1);
  for (int width = 1; width <= 12; ++width) {
    for (int height = 1; height <= 12; ++height) {
      for (int round = 0; round < 10; ++round) {
        const Board goal = RandomBoard(SolvedBoard({width, height}), random);
        const Board board = RandomBoard(goal, random);
        const Size canonical{std::max(width, height), std::min(width, height)};
        EXPECT_LE(FirstLength(board, goal), MaxFirstLength(canonical)) << board.ToString();
      }
    }
  }
}

TEST(Anytime, ShortensItOnEveryShapeAndGoal) {
  Random random(2);
  for (int width = 3; width <= 12; ++width) {
    for (int height = 2; height <= 12; ++height) {
      if (width * height < 16) continue;
      const Board goal = RandomBoard(SolvedBoard({width, height}), random);
      const Board board = RandomBoard(goal, random);
      EXPECT_TRUE(Reaches(board, goal, FirstLength(board, goal) - 2, 5000)) << board.ToString();
    }
  }
}

TEST(Anytime, SolvesRandomClassesOnEveryShapeInItsLeastMemory) {
  Random random(9);
  for (int round = 0; round < 200; ++round) {
    const Size size(2 + random.Below(round % 40 == 0 ? 60 : 8), 2 + random.Below(8));
    const uint64_t classes = 1 + random.Below(size.cells()), open_tenths = random.Below(10);
    std::vector<uint32_t> tiles(size.cells());
    for (int i = 1; i < size.cells(); ++i) tiles[i] = 1 + random.Below(classes);
    tiles[1] = tiles[2];  // So every board is solvable.
    std::vector<uint32_t> cells = tiles;
    for (uint32_t& cell : cells) cell = random.Below(10) < open_tenths ? Goal::kOpen : cell;
    random.Shuffle(cells);
    random.Shuffle(tiles);
    const Goal goal(size, cells);
    const Board board(size, tiles, Numbering::kMayRepeat);
    const Position position = Canonicalize(board, goal).position;
    const puzzle_problem problem = ToProblem(position, Metric::kTiles);
    TestHost host({.polls = 30u + size.cells(),
                   .memory_bytes = LoadEngine("anytime").min_memory(&problem),
                   .metric = Metric(round % 2)});
    host.Solve(LoadEngine("anytime"), board, goal);
    ASSERT_TRUE(host.solution()) << board.ToString() << " to " << goal.ToString();
  }
}

TEST(Anytime, ShortensWhatTheRequestCounts) {
  Random random(10);
  for (const int side : {7, 14}) {
    const Goal goal({side, side}, StandardGoal::kLast);
    const Board board = RandomBoard(goal, random);
    TestHost in_tiles({.polls = 1500});
    in_tiles.Solve(LoadEngine("anytime"), board, goal);
    EXPECT_LT(Length(board, goal, {.polls = 1500, .metric = Metric::kSlides}),
              0.85 * puzzle::Length(Metric::kSlides, in_tiles.solution().value()));
  }
}

TEST(Anytime, ShortensSolutionsForGoalsWithClasses) {
  Random random(11);
  for (const StandardGoal standard : {StandardGoal::kRows, StandardGoal::kTopRow}) {
    const Goal goal({8, 8}, standard);
    const Board board = RandomBoard(goal, random);
    EXPECT_LT(Length(board, goal, {.polls = 500}),
              0.8 * Length(board, goal, {.first_solution = true}));
  }
}

TEST(Anytime, ShortensLongThinBoards) {
  Random random(3);
  for (const Size size : {Size{100, 2}, {2, 37}, {3, 50}, {60, 5}}) {
    const Board goal = RandomBoard(SolvedBoard(size), random);
    const Board board = RandomBoard(goal, random);
    EXPECT_TRUE(Reaches(board, goal, FirstLength(board, goal) * 9 / 10, 20000)) << size.ToString();
  }
}

TEST(Anytime, SlidesASingleLineStraightHome) {
  const Board goal = SolvedBoard({1, 100});
  Board board = goal;
  board.Replay(Moves(73, Move::kUp));
  EXPECT_EQ(Length(board, goal, {}), 73);
}

TEST(Anytime, EndsOnTheShortestSolutionOfATinyBoardWithoutALimit) {
  for (const char* text : {"1 2/3 0", "1 0 2/3 4 5", "1 2 3 4/5 6 7 0"}) {
    const Board goal = ParseBoard(text);
    const std::vector<Known> all = AllBoards(goal);
    for (size_t i = 0; i < all.size(); i += all.size() / 100 + 1) {
      EXPECT_EQ(Length(all[i].board, goal, {}), all[i].distance) << all[i].board.ToString();
    }
  }
}

TEST(Anytime, ClaimsNoLowerBound) {
  TestHost host;
  host.Solve(LoadEngine("anytime"), ParseBoard("8 6 7/2 5 4/3 0 1"), SolvedBoard({3, 3}));
  EXPECT_EQ(host.solution()->size(), 31);
  EXPECT_EQ(host.proven_length(), -1);
}

TEST(Anytime, UndoesAShortScrambleOfALargeBoard) {
  Random random(4);
  const Board goal = RandomBoard(SolvedBoard({40, 40}), random);
  EXPECT_TRUE(Reaches(RandomWalk(goal, 60, random), goal, 60, 5000));
}

TEST(Anytime, BeatsTheLengthsThatItPromises) {
  Random random(5);
  for (const auto& [side, moves] : {std::pair{10, 1000}, {20, 10'400}, {40, 83'200}}) {
    const Board goal = SolvedBoard({side, side});
    EXPECT_TRUE(Reaches(RandomBoard(goal, random), goal, moves, 20000)) << side;
  }
}

TEST(Anytime, ShortensTurnedAndTransposedBoards) {
  const Board goal = SolvedBoard({30, 30});
  for (const Symmetry symmetry : Symmetry::All() | std::views::drop(1)) {
    const Board board =
        Rearranged(goal, [&](int x, int y) { return symmetry.Apply(goal.size(), 30 * y + x); });
    EXPECT_TRUE(Reaches(board, goal, FirstLength(board, goal) * 2 / 3, 20000)) << board.ToString();
  }
}

TEST(Anytime, KeepsTheLargestBoardsWithinAReply) {
  Random random(6);
  const Board goal = SolvedBoard({100, 100});
  const Board turned = Rearranged(goal, [](int x, int y) { return 9999 - 100 * y - x; });
  const Board shifted =
      Rearranged(goal, [](int x, int y) { return (y + 50) % 100 * 100 + (x + 50) % 100; });
  // The bounds are about 2% above the lengths, and within kMaxMoves.
  EXPECT_LE(FirstLength(RandomBoard(goal, random), goal), 2'700'000);
  EXPECT_LE(FirstLength(turned, goal), 3'700'000);
  EXPECT_LE(FirstLength(shifted, goal), 2'970'000);
}

TEST(Anytime, StopsAtAnyPoll) {
  Random random(7);
  for (const auto& [side, last, step] : {std::array{5, 50, 1}, {13, 380, 13}}) {
    const Board goal = SolvedBoard({side, side});
    const Board board = RandomBoard(goal, random);
    int shortest = INT_MAX;
    for (uint64_t polls = 0; polls < static_cast<uint64_t>(last); polls += step) {
      TestHost host({.polls = polls});
      EXPECT_EQ(host.Solve(LoadEngine("anytime"), board, goal), PUZZLE_OK);
      EXPECT_LE(host.polls(), polls + 10);
      const int length = host.solution() ? static_cast<int>(host.solution()->size()) : INT_MAX;
      EXPECT_LE(length, shortest) << polls;
      shortest = length;
    }
    EXPECT_LT(shortest, FirstLength(board, goal));
  }
}

TEST(Anytime, ReportsAFirstSolutionWhenNoBeamFitsInMemory) {
  Random random(8);
  for (const int side : {6, 14}) {
    const Board goal = SolvedBoard({side, side});
    const Board board = RandomBoard(goal, random);
    const int first = FirstLength(board, goal);
    TestHost host({.memory_bytes = MinMemory(goal) / 3});
    EXPECT_EQ(host.Solve(LoadEngine("anytime"), board, goal), PUZZLE_OUT_OF_MEMORY);
    ASSERT_TRUE(host.solution());
    EXPECT_EQ(host.solution()->size(), first);
  }
}

TEST(Anytime, ReservesTheMemoryOfItsFirstSolution) {
  Random random(12);
  const Board goal = SolvedBoard({100, 100});
  TestHost host({.memory_bytes = 2 << 20});  // The solution has 2.6 million moves.
  EXPECT_EQ(host.Solve(LoadEngine("anytime"), RandomBoard(goal, random), goal),
            PUZZLE_OUT_OF_MEMORY);
  EXPECT_FALSE(host.solution());
}

TEST(Anytime, ShortensItsFirstSolutionWithinMinMemory) {
  Random random(13);
  for (const Size size : {Size{4, 4}, {10, 10}, {11, 11}, {14, 14}, {100, 2}, {60, 5}, {40, 40}}) {
    const Board goal = RandomBoard(SolvedBoard(size), random);
    const Board board = RandomBoard(goal, random);
    EXPECT_TRUE(Reaches(board, goal, FirstLength(board, goal) * 9 / 10, 20000, MinMemory(goal)))
        << size.ToString();
  }
}

TEST(Anytime, RunsABeamOnTheLargestBoardWithinMinMemory) {
  Random random(14);
  const Board goal = SolvedBoard({100, 100});
  // The first solution takes a poll for each tile, and a beam takes the rest.
  for (const int threads : {1, 4}) {
    Length(RandomBoard(goal, random), goal,
           {.threads = threads, .polls = 10'500, .memory_bytes = MinMemory(goal)});
  }
  EXPECT_LT(MinMemory(goal), 11 << 20);
  EXPECT_LT(MinMemory(SolvedBoard({20, 20})), 1 << 19);
}

TEST(Anytime, ReturnsWhenMemoryAllowsNoWiderBeam) {
  Random random(9);
  const Board goal = SolvedBoard({5, 5});
  TestHost host({.polls = 100'000, .memory_bytes = 100'000});
  host.Solve(LoadEngine("anytime"), RandomBoard(goal, random), goal);
  EXPECT_LT(host.polls(), 100'000);
}

TEST(Anytime, WorksOnManyThreads) {
  Random random(10);
  for (const int side : {5, 16}) {
    const Board goal = SolvedBoard({side, side});
    const Board board = RandomBoard(goal, random);
    EXPECT_LT(Length(board, goal, {.threads = 3, .polls = 700}), FirstLength(board, goal) * 2 / 3);
  }
}

TEST(Anytime, EstimatesSomeTimeThatGrowsWithTheBoard) {
  const Board small = SolvedBoard({2, 1});
  const Board large = SolvedBoard({100, 100});
  const double least = TestHost().Estimate(LoadEngine("anytime"), small, small);
  EXPECT_GT(least, 0);
  EXPECT_GT(TestHost().Estimate(LoadEngine("anytime"), large, large), least);
}

}  // namespace
}  // namespace puzzle::anytime
