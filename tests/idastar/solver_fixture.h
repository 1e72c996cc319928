// Runs the engine's search on tiers that a test has chosen.
#pragma once

#include <gtest/gtest.h>

#include "engines/idastar/solver.h"
#include "tests/idastar/positions.h"
#include "tests/idastar/table_hook.h"
#include "tests/support/boards.h"

namespace puzzle::idastar {

using patterns::Partition;

using Body = std::function<void(const Position&, Host)>;

// Returns an engine that runs `body`, so that a host replays what it reports. Only the engine that
// was made last is valid.
inline puzzle_engine EngineOf(Body body) {
  static Body current;
  current = std::move(body);
  return {.abi_version = PUZZLE_ABI_VERSION,
          .struct_size = sizeof(puzzle_engine),
          .name = "test",
          .solve = [](const puzzle_problem* problem, const puzzle_host* abi) {
            return Guarded(abi, [&] { current(PositionOf(*problem), Host(abi)); });
          }};
}

inline void SolveWith(TestHost& host, const Board& board, const Board& goal, const Body& body) {
  ASSERT_EQ(host.Solve(EngineOf(body), board, goal), PUZZLE_OK);
}

// An automaton from this few strings knows only the walls and the moves that undo each other.
inline constexpr size_t kNoDuplicates = 20;

// Holds one tier in memory.
class Solver {
 public:
  // Has the given partitions, and their mirror images with the same home.
  explicit Solver(const std::vector<std::string>& drawings, size_t strings_per_cell = 2000) {
    std::vector<Partition> partitions;
    for (const std::string& drawing : drawings) {
      for (const Symmetry symmetry : Symmetry::Keeping(Partition(drawing).size())) {
        const Partition image = Partition(drawing).Mirrored(symmetry);
        const bool keeps_home = image.blank_home() == Partition(drawing).blank_home();
        if (keeps_home && !std::ranges::contains(partitions, image)) partitions.push_back(image);
      }
    }
    const Partition& first = partitions.front();
    goal_ = GoalWithBlankAt(first.size(), first.blank_home());
    tiers_.emplace_back(first.size(), first.max_tiles(), strings_per_cell, partitions);
    EXPECT_TRUE(tiers_.front().Prepare(TestHost().host(), first.blank_home()));
  }

  // Has the partitions that the engine chooses, for every home. So it may also search backward.
  Solver(Size size, int blank_home, int max_tiles, size_t strings_per_cell = 2000)
      : goal_(GoalWithBlankAt(size, blank_home)) {
    tiers_.emplace_back(size, max_tiles, strings_per_cell);
    EXPECT_TRUE(tiers_.front().Prepare(TestHost().host(), blank_home));
  }

  // Returns the tables for the goal, with up to kMaxViews views. They last as long as `host`.
  TierTables Tables(Host host) {
    Tier& tier = tiers_.front();
    TierTables tables = tier.Get(host, goal_->blank(), PUZZLE_TABLE_PEEK).value();
    tables.views = tier.CollectViews(tables, host, goal_->blank(), kMaxViews, 0);
    return tables;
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

// Runs plain IDA*, with no table and no other pruning.
inline int PlainLength(const Board& board, const Board& goal) {
  TestHost host;
  std::deque<Tier> none;
  SolveWith(host, board, goal, [&](const Position& position, Host h) {
    Solve(position, none, h, {.speculate = false});
  });
  return host.proven_length();
}

inline std::vector<std::string> Partitions4x4() {
  return {"_aaa-bbaa-bbcc-bccc", "_abb-aabb-cabc-cacc", "_aab-cabb-cabb-ccca"};
}
inline std::vector<std::string> Partitions5x5() {
  return {"_abbb-aaabc-dddcc-eedfc-eefff", "_aabb-aacbb-ddccc-ddeff-eeeff"};
}

}  // namespace puzzle::idastar
