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

// Holds one tier of the given partitions, in memory.
class Solver {
 public:
  explicit Solver(const std::vector<std::string>& drawings, size_t strings_per_cell = 2000) {
    const std::vector<Partition> partitions(drawings.begin(), drawings.end());
    const Partition& first = partitions.front();
    goal_ = GoalWithBlankAt(first.size(), first.blank_home());
    tiers_.emplace_back(first.size(), first.blank_home(), first.max_tiles(), strings_per_cell,
                        partitions);
    EXPECT_TRUE(tiers_.front().Prepare(TestHost().host()));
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
