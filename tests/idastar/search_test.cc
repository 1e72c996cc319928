// Drives the engine's parts, on small tables.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "engines/idastar/conflict_tree.h"
#include "engines/idastar/pattern_tree.h"
#include "engines/idastar/solver.h"
#include "engines/puzzle/distance.h"
#include "tests/idastar/positions.h"
#include "tests/support/boards.h"
#include "tests/support/test_host.h"

namespace puzzle {
namespace {

using Body = std::function<void(const Position&, Host)>;

// Runs `body` as an engine, so that the host replays what it reports.
void SolveWith(TestHost& host, const Board& board, const Board& goal, const Body& body) {
  static const Body* current;
  current = &body;
  const puzzle_engine engine{.solve = [](const puzzle_problem* problem, const puzzle_host* abi) {
    return Guarded(abi, [&] { (*current)(Position::From(*problem), Host(abi)); });
  }};
  ASSERT_EQ(host.Solve(engine, board, goal), PUZZLE_OK);
}

// An automaton from this few strings knows only the walls and the moves that undo each other.
constexpr size_t kNoDuplicates = 20;

// One tier of the given partitions, in memory.
class Solver {
 public:
  explicit Solver(const std::vector<std::string>& drawings, size_t strings_per_cell = 2000) {
    const std::vector<Partition> partitions(drawings.begin(), drawings.end());
    const Partition& first = partitions.front();
    goal_ = GoalWithBlankAt(first.size(), first.blank_home());
    tiers_.emplace_back(first.size(), first.blank_home(), first.max_tiles(), strings_per_cell,
                        partitions);
    Prepare(tiers_, TestHost().host());
  }

  struct Outcome {
    int length;
    uint64_t nodes;
    Moves moves;

    friend bool operator==(const Outcome&, const Outcome&) = default;
  };

  Outcome Run(const Board& board, const Strategy& strategy = {}, const TestLimits& limits = {}) {
    TestHost host(limits);
    SolveWith(host, board, goal(),
              [&](const Position& position, Host h) { Solve(position, tiers_, h, strategy); });
    return {host.proven_length(), host.nodes(), host.solution().value_or(Moves())};
  }

  const Board& goal() const { return *goal_; }
  std::deque<Tier>& tiers() { return tiers_; }

 private:
  std::optional<Board> goal_;
  std::deque<Tier> tiers_;
};

// Plain IDA*, with no table and no other pruning.
int PlainLength(const Board& board, const Board& goal) {
  TestHost host;
  std::deque<Tier> none;
  SolveWith(host, board, goal, [&](const Position& position, Host h) {
    Solve(position, none, h, {.gambles = false});
  });
  return host.proven_length();
}

std::vector<std::string> Racers4x4() {
  return {"_aaa-bbaa-bbcc-bccc", "_abb-aabb-cabc-cacc", "_aab-cabb-cabb-ccca"};
}
std::vector<std::string> Racers5x5() {
  return {"_abbb-aaabc-dddcc-eedfc-eefff", "_aabb-aacbb-ddccc-ddeff-eeeff"};
}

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
      ASSERT_EQ(board.estimate(), LinearConflictDistance(position));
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
  for (const auto& drawings : {Racers4x4(), Racers5x5(), {"_aaabbbcc-aaddbbdcc"}}) {
    Solver full(drawings);
    Solver with_duplicates(drawings, kNoDuplicates);
    uint64_t nodes = 0, nodes_with_duplicates = 0;
    for (int i = 0; i < 25; ++i) {
      const Board board = RandomWalk(full.goal(), 50, random);
      const int length = PlainLength(board, full.goal());
      const Solver::Outcome pruned = full.Run(board, {.gambles = false});
      const Solver::Outcome unpruned = with_duplicates.Run(board, {.gambles = false});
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

// These searches are long enough to race views, hunt, split and compact the trail.
TEST(Search, GivesTheSameLengthsOnLongSearches) {
  Solver racing(Racers4x4());
  Solver plain({Racers4x4().back()}, kNoDuplicates);
  Random random(3);
  for (int i = 0; i < 10; ++i) {
    const Board board = RandomBoard(racing.goal(), random);
    const int length = plain.Run(board, {.gambles = false}).length;
    ASSERT_GT(length, 0);
    EXPECT_EQ(racing.Run(board).length, length);
    EXPECT_EQ(racing.Run(board, {}, {.threads = 3}).length, length);
  }
}

// A change here means that the search has changed, which a refactoring must not do.
TEST(Search, RepeatsItsNodeCounts) {
  Random random(4);
  for (const auto& [drawings, walk, expected] : {std::tuple(Racers4x4(), 200, uint64_t{1'810'910}),
                                                 {Racers5x5(), 60, uint64_t{1'729'502}}}) {
    Solver solver(drawings);
    uint64_t nodes = 0;
    for (int i = 0; i < 6; ++i) nodes += solver.Run(RandomWalk(solver.goal(), walk, random)).nodes;
    EXPECT_EQ(nodes, expected);
  }
}

TEST(Kernel, MakesTheSameSearchOnEveryInstructionSet) {
  Random random(5);
  for (const auto& drawings : {Racers4x4(), Racers5x5(), {"_aaa-aaaa-abbb"}}) {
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

// With no limit to speak of, the stack fills until batches shrink to one node.
TEST(Kernel, StaysWithinItsStackAndKeepsEveryPath) {
  Solver solver(Racers5x5());
  const TestHost host;
  const Tables tables = solver.tiers().front().Get(host.host(), PUZZLE_TABLE_PEEK).value();
  Random random(6);
  const Position start = Shuffled({5, 5}, 0, 0, random);
  const KernelView view(tables.views.front(), Node::kViews);
  const auto look_up = [&](const Position& position) {
    ViewState state;
    LookUp(position, {tables.views.data(), 1}, &state);
    Node node{{tables.automaton.Start(position.FindBlank()), 0, state.summary}};
    std::ranges::copy(state.patterns, node.words.begin() + Node::kViews + 1);
    return node;
  };
  const int words = Node::kViews + 1 + view.pattern_count;
  const KernelTask task{
      start.size, tables.automaton, {&view, 1}, words, Limit::Exactly(NodeStack::kMaxDepth)};
  const auto stack = std::make_unique<NodeStack>();
  stack->Reset(look_up(start), words);
  for (int i = 0; i < 40; ++i) {
    Expand(task, *stack, 100);
    ASSERT_LE(stack->size, NodeStack::kColumnLength - 8);
    if (i % 2 == 0) stack->CompactTrail();
    const Node top = stack->Top(words);
    Position position = start;
    for (const Move move : stack->PathTo(top.words[Node::kLink])) {
      const int blank = position.FindBlank();
      std::swap(position.cells[blank], position.cells.at(start.size.Neighbor(blank, move)));
    }
    const Node expected = look_up(position);
    for (int word = Node::kViews; word < words; ++word) {
      ASSERT_EQ(top.words[word], expected.words[word]);
    }
  }
  EXPECT_GT(stack->size, NodeStack::kCrowded);
}

TEST(Pass, FindsTheShortestHoweverItIsSplit) {
  Solver solver(Racers4x4());
  Random random(7);
  const PollFunction poll = [](uint64_t) { return true; };
  for (int walk = 1; walk < 30; walk += 2) {
    const Board board = RandomWalk(solver.goal(), walk, random);
    const int length = PlainLength(board, solver.goal());
    for (const bool with_tables : {false, true}) {
      TestHost host({.threads = 2});
      SolveWith(host, board, solver.goal(), [&](const Position& position, Host h) {
        const Tables tables = solver.tiers().front().Get(h, PUZZLE_TABLE_PEEK).value();
        RootView root{tables.views.front()};
        LookUp(position, {&root.view, 1}, &root.state);
        const PatternTree patterns({&root, 1}, tables.automaton, position.FindBlank());
        const ConflictTree conflicts(position);
        Pass(h, poll, Limit::Exactly(length + 4))
            .Run(with_tables ? static_cast<const Tree&>(patterns) : conflicts, 3e6);
      });
      EXPECT_EQ(host.solution().value().size(), length);
    }
  }
}

TEST(Deepening, ProvesFromAnyTrueLowerBound) {
  Solver solver(Racers4x4());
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

TEST(Demand, AsksOnlyAsOftenAsItIsEarned) {
  Demand demand(10, 100);
  EXPECT_EQ(demand.Add(0.5), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(demand.Add(0.75), PUZZLE_TABLE_LOAD);
  EXPECT_EQ(demand.Add(0.5), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(demand.Add(8.5), PUZZLE_TABLE_BUILD);
  EXPECT_EQ(demand.Add(0.5), PUZZLE_TABLE_PEEK);
  EXPECT_EQ(demand.Add(10), PUZZLE_TABLE_BUILD);
}

TEST(Tiers, AreBuiltOnlyWhenBoardsHaveEarnedThem) {
  // No other test uses this size, so its tables are not in memory.
  std::deque<Tier> tiers;
  tiers.emplace_back(Size{7, 2}, 0, 3, 100);
  tiers.emplace_back(Size{7, 2}, 0, 5, 1000);
  const Board goal = GoalWithBlankAt({7, 2}, 0);
  const auto solve = [&](const Board& board) {
    TestHost host({.build_tables = true});
    SolveWith(host, board, goal,
              [&](const Position& position, Host h) { Solve(position, tiers, h, {}); });
    return host.proven_length();
  };
  const auto in_memory = [](Tier& tier) {
    return tier.Get(TestHost().host(), PUZZLE_TABLE_PEEK).has_value();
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
}  // namespace puzzle
