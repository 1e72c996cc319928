// Drives the engine's parts, on small tables.

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/proof.h"
#include "engines/idastar/view_selection.h"
#include "engines/puzzle/distance.h"
#include "tests/idastar/solver_fixture.h"

namespace puzzle::idastar {
namespace {

TEST(ConflictBoard, KeepsItsEstimateThroughMovesAndUndos) {
  Random random(1);
  for (const Size size : {Size{7, 1}, {2, 2}, {4, 4}, {9, 2}, {3, 8}, {12, 12}}) {
    Position position = Shuffled(size, size.cells() / 2, 60, random);
    ConflictBoard board(position);
    for (int i = 0; i < 1500; ++i) {
      const Move move = kMoves[random.Below(4)];
      const int blank = position.FindBlank();
      const int next = size.Neighbor(blank, move);
      ASSERT_EQ(next >= 0, (board.LegalMoves() >> static_cast<int>(move) & 1) != 0);
      if (next < 0) continue;
      const ConflictBoard::Change change = board.Slide(move);
      if (random.Below(3) == 0) {
        board.Undo(change);
      } else {
        std::swap(position.cells[blank], position.cells[next]);
      }
      ASSERT_EQ(board.distance(), LinearConflictDistance(position));
    }
  }
}

TEST(Search, AgreesWithBreadthFirstSearchForEveryKindOfHome) {
  for (const char* drawing : {"_aa-baa-bbb", "a_a-aab-bbb", "aab-a_b-abc", "a_bb-aabb"}) {
    Solver solver({drawing});
    const std::vector<Known> boards = AllBoards(solver.goal());
    for (int i = static_cast<int>(boards.size()) - 1; i >= 0; i -= 61) {
      ASSERT_EQ(solver.Run(boards[i].board).length, boards[i].distance) << drawing;
      if (i % 10 == 0) {
        ASSERT_EQ(PlainLength(boards[i].board, solver.goal()), boards[i].distance);
      }
    }
  }
}

TEST(Search, GivesTheSameLengthsWithEachPruningOnAndOff) {
  Random random(2);
  for (const auto& drawings : {Partitions4x4(), Partitions5x5(), {"_aaabbbcc-aaddbbdcc"}}) {
    Solver full(drawings);
    Solver with_duplicates(drawings, kNoDuplicates);
    uint64_t nodes = 0, nodes_with_duplicates = 0;
    for (int i = 0; i < 25; ++i) {
      const Board board = RandomWalk(full.goal(), 50, random);
      const int length = PlainLength(board, full.goal());
      const Solver::Outcome pruned = full.Run(board, {.speculate = false});
      const Solver::Outcome unpruned = with_duplicates.Run(board, {.speculate = false});
      EXPECT_EQ(pruned.length, length);
      EXPECT_EQ(unpruned.length, length);
      EXPECT_EQ(full.Run(board).length, length);
      EXPECT_EQ(with_duplicates.Run(board).length, length);
      nodes += pruned.nodes;
      nodes_with_duplicates += unpruned.nodes;
    }
    EXPECT_LT(nodes, nodes_with_duplicates);
  }
}

// These searches are long enough to select views, probe, split and compact the steps.
TEST(Search, GivesTheSameLengthsOnLongSearches) {
  Solver selecting(Partitions4x4());
  Solver plain({Partitions4x4().back()}, kNoDuplicates);
  Random random(3);
  for (int i = 0; i < 10; ++i) {
    const Board board = RandomBoard(selecting.goal(), random);
    const int length = plain.Run(board, {.speculate = false}).length;
    ASSERT_GT(length, 0);
    EXPECT_EQ(selecting.Run(board).length, length);
    EXPECT_EQ(selecting.Run(board, {}, {.threads = 3}).length, length);
  }
}

TEST(Search, GivesTheSameLengthsPast25CellsWithEachPruningOnAndOff) {
  Random random(9);
  for (const auto& [size, home] : {std::pair(Size{6, 5}, 0), {{6, 6}, 7}, {{14, 2}, 3}}) {
    Solver full(size, home, 3), with_duplicates(size, home, 3, kNoDuplicates);
    for (int i = 0; i < 10; ++i) {
      const Board board = RandomWalk(full.goal(), 44, random);
      const int length = PlainLength(board, full.goal());
      EXPECT_EQ(full.Run(board).length, length) << board.ToString();
      EXPECT_EQ(with_duplicates.Run(board, {.speculate = false}).length, length);
    }
  }
}

TEST(Search, GoesBackwardWhereThatIsCheaperAndGivesTheSameLengths) {
  Solver both_ways({4, 4}, 0, 4), forward(Partitions4x4());
  Random random(10);
  std::map<Direction, int> directions;
  for (int i = 0; i < 12; ++i) {
    const Board board = RandomBoard(forward.goal(), random);
    TestHost host;
    SolveWith(host, board, forward.goal(), [&](const Position& position, Host h) {
      const PollFunction poll = [](uint64_t) { return true; };
      const TierTables tables = both_ways.Tables(h);
      ViewSelection selection(position, both_ways.tiers().front(), tables, h, poll);
      Prove(selection.tree(), h, poll,
            {.improve_tree = std::bind_front(&ViewSelection::Run, &selection)});
      ++directions[selection.tree().direction()];
    });
    EXPECT_EQ(host.proven_length(), forward.Run(board).length) << board.ToString();
  }
  EXPECT_GT(directions[Direction::kForward], 0);
  EXPECT_GT(directions[Direction::kBackward], 0);
}

// The blank runs round the edge of a thin board, and takes each tile a step further on each lap.
TEST(Search, GoesOnWithoutTablesPastTheDepthOfTheKernel) {
  const Size size{24, 2};
  Solver solver(size, 0, 3, kNoDuplicates);
  Moves lap(size.width - 1, Move::kRight);
  lap.push_back(Move::kDown);
  lap.append_range(Moves(size.width - 1, Move::kLeft));
  lap.push_back(Move::kUp);
  Board board = solver.goal();
  for (int i = 0; i < 16; ++i) board.Replay(lap);
  const Position position = Canonicalize(board, solver.goal()).position;
  ASSERT_GT(ManhattanDistance(position), NodeStack::kMaxDepth);
  TestHost host({.polls = 200});
  SolveWith(host, board, solver.goal(),
            [&](const Position& p, Host h) { Solve(p, solver.tiers(), h, {}); });
  EXPECT_GT(host.nodes(), 0);
  EXPECT_LE(host.lower_bound(), 16 * std::ssize(lap));
}

// A change here means that the search has changed, which a refactoring must not do.
TEST(Search, RepeatsItsNodeCounts) {
  Random random(4);
  for (const auto& [drawings, walk, expected] :
       {std::tuple(Partitions4x4(), 200, uint64_t{3'522'253}),
        {Partitions5x5(), 60, uint64_t{2'111'231}}}) {
    Solver solver(drawings);
    uint64_t nodes = 0;
    for (int i = 0; i < 6; ++i) nodes += solver.Run(RandomWalk(solver.goal(), walk, random)).nodes;
    EXPECT_EQ(nodes, expected);
  }
}

TEST(Iteration, FindsTheShortestHoweverItIsSplit) {
  Solver solver(Partitions4x4());
  Random random(7);
  const PollFunction poll = [](uint64_t) { return true; };
  for (int walk = 1; walk < 30; walk += 2) {
    const Board board = RandomWalk(solver.goal(), walk, random);
    const int length = PlainLength(board, solver.goal());
    for (const bool with_tables : {false, true}) {
      TestHost host({.threads = 2});
      SolveWith(host, board, solver.goal(), [&](const Position& position, Host h) {
        const auto [automaton, views] = solver.Tables(h);
        const PieceCells cells(position);
        const PatternTree patterns(cells, LookUp(cells, {views.data(), 1}), automaton);
        const ConflictTree conflicts(position);
        Iteration(h, poll, {length + 4})
            .Run(with_tables ? static_cast<const Tree&>(patterns) : conflicts, 3e6);
      });
      EXPECT_EQ(host.solution().value().size(), length);
    }
  }
}

TEST(Proof, StartsFromAnyTrueLowerBound) {
  Solver solver(Partitions4x4());
  const Board board = ParseBoard("14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3");  // Korf's first.
  for (const auto& [lower, threads] : {std::pair(55, 1), {57, 2}}) {
    TestHost host({.threads = threads});
    SolveWith(host, board, solver.goal(), [&](const Position& position, Host h) {
      h.ReportLowerBound(lower);
      Solve(position, solver.tiers(), h, {});
    });
    EXPECT_EQ(host.proven_length(), 57);
  }
}

TEST(TableAcquisition, AsksAgainOnlyAtEachTenthOfTheCost) {
  TableAcquisition acquisition(/*seconds_to_load=*/0.25, /*seconds_to_build=*/10);
  const double build = acquisition.seconds_to_build() / 10;
  EXPECT_EQ(acquisition.Charge(0.02 * build), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(acquisition.Charge(0.01 * build), PUZZLE_TABLE_LOAD);
  EXPECT_EQ(acquisition.Charge(0.01 * build), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(acquisition.Charge(0.965 * build), PUZZLE_TABLE_BUILD);
  EXPECT_EQ(acquisition.Charge(0.001 * build), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(acquisition.Charge(build), PUZZLE_TABLE_BUILD);
}

TEST(Tiers, KeepWhatTheyHoldWhenTheHostStopsGivingTables) {
  Solver solver(Partitions4x4());
  const Board board = ParseBoard("14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3");
  const puzzle_engine engine =
      EngineOf([&](const Position& position, Host h) { Solve(position, solver.tiers(), h, {}); });
  // The first answers start the search, and the later ones give its second view.
  for (int answers = 5; answers < 8; ++answers) {
    int asked = 0;
    const auto hook = [&](Host host, const puzzle_table& table, puzzle_table_mode mode) {
      return asked++ < answers ? NeverBuild(host, table, mode) : nullptr;
    };
    TestHost host;
    host.Solve(WithTableHook(engine, hook), board, solver.goal());
    EXPECT_EQ(host.proven_length(), 57);
    EXPECT_GT(asked, answers);
  }
}

TEST(Tiers, AreBuiltOnlyWhenSearchesHaveSpentEnoughWithoutThem) {
  // No other test uses this size, so its tables are not in memory.
  std::deque<Tier> tiers;
  tiers.emplace_back(Size{7, 2}, 3, 100);
  tiers.emplace_back(Size{7, 2}, 5, 1000);
  const Board goal = GoalWithBlankAt({7, 2}, 0);
  const auto solve = [&](const Board& board) {
    const puzzle_engine engine =
        EngineOf([&](const Position& position, Host h) { Solve(position, tiers, h, {}); });
    TestHost host;
    host.Solve(WithTableHook(engine, BuildAtOnce), board, goal);
    return host.proven_length();
  };
  const auto in_memory = [](Tier& tier) {
    return tier.Get(TestHost().host(), 0, PUZZLE_TABLE_PEEK).has_value();
  };
  Random random(8);
  EXPECT_EQ(solve(RandomWalk(goal, 5, random)), 5);
  EXPECT_EQ(std::ranges::count_if(tiers, in_memory), 0);

  const Board hard = RandomBoard(goal, random);
  const int length_while_tables_arrive = solve(hard);
  EXPECT_EQ(std::ranges::count_if(tiers, in_memory), 2);
  EXPECT_GT(length_while_tables_arrive, 40);
  EXPECT_EQ(solve(hard), length_while_tables_arrive);
}

}  // namespace
}  // namespace puzzle::idastar
