// Checks the strong tiers as they are shipped: 6-tile patterns in 5-bit slots, the automaton of
// 500,000 strings, and view selection among several partitions.

#include "engines/idastar/proof.h"
#include "engines/idastar/view_selection.h"
#include "tests/idastar/solver_fixture.h"

namespace puzzle::idastar {
namespace {

// `reference` has small patterns, so it shares no table with the strong tier.
void CheckStrongTier(Size size, const std::string& reference, int easy_walk, int hard_walk) {
  // Tables are shared by key, so this puts the first partitions of the shipped tier in memory.
  constexpr int kPartitions = 3;
  const std::vector<Partition> all = patterns::ChoosePartitions(size, 0, 6);
  static auto& firsts = *new std::deque<Tier>;
  firsts.emplace_back(size, 0, 6, 500'000, std::vector(all.begin(), all.begin() + kPartitions));
  const TestHost holder({.threads = 2});
  ASSERT_TRUE(firsts.back().Prepare(holder.host()));
  std::deque<Tier>& shipped = TiersFor(size, 0);
  const TierTables tables = shipped.back().Get(holder.host(), PUZZLE_TABLE_PEEK).value();
  const Views views = shipped.back().CollectViews(tables, holder.host(), 0);
  ASSERT_GE(views.size(), kPartitions);

  // The search without tables can check only boards that are too easy to start a view selection.
  const Board goal = GoalWithBlankAt(size, 0);
  const PollFunction poll = [](uint64_t) { return true; };
  Random random(1);
  int changed = 0;
  for (int i = 0; i < 30; ++i) {
    const Board board = RandomWalk(goal, easy_walk, random);
    const int length = PlainLength(board, goal);
    ASSERT_GT(length, 0);
    TestHost host;
    SolveWith(host, board, goal, [&](const Position& position, Host h) {
      ViewSelection selection(position, tables.views, tables.automaton, h, poll);
      NodeForecast forecast;
      selection.Run(views, length - 2, forecast);
      changed += selection.tree().Heuristic() > LookUp(position, tables.views)[0].heuristic() ||
                 selection.tree().view_count() > tables.views.size();
      Prove(selection.tree(), h, poll, {});
    });
    EXPECT_EQ(host.proven_length(), length) << board.ToString();
  }
  EXPECT_GT(changed, 0);

  Solver weak({reference}, kNoDuplicates);
  std::atomic<int> selections = 0;
  const auto count_selections = [&](Host host, const puzzle_table& table, puzzle_table_mode mode) {
    // Only view selection asks for a partition after the first.
    selections += std::string_view(table.key).find(all[1].Drawing()) != std::string_view::npos;
    return NeverBuild(host, table, mode);
  };
  for (int i = 0; i < 4; ++i) {
    const Board board = RandomWalk(goal, hard_walk, random);
    const int length = weak.Run(board, {.speculate = false}).length;
    ASSERT_GT(length, 0);
    const puzzle_engine engine =
        EngineOf([&](const Position& position, Host h) { Solve(position, shipped, h, {}); });
    TestHost host({.threads = 1 + i % 2});
    host.Solve(WithTableHook(engine, count_selections), board, goal);
    EXPECT_EQ(host.proven_length(), length) << board.ToString();
  }
  EXPECT_GT(selections, 0);
}

TEST(StrongTier, AgreesWithWeakerSearchesOn5x4) {
  CheckStrongTier({5, 4}, "_aabb-aaabb-ccddb-cccdd", 46, 110);
}

TEST(StrongTier, AgreesWithWeakerSearchesOn5x5) {
  CheckStrongTier({5, 5}, "_aabb-aaabb-ccddb-ccdde-cdeee", 46, 80);
}

}  // namespace
}  // namespace puzzle::idastar
