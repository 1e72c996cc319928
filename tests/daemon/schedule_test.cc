#include "daemon/solving/schedule.h"

#include <fmt/ranges.h>

#include "daemon/solving/search.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/daemon/fixture.h"

namespace puzzle::daemon {
namespace {

// P is the prover and F the finder. "1st" ends at a first solution, and "?" may give up.
std::string Describe(const std::vector<Turn>& turns) {
  std::vector<std::string> words;
  for (const Turn& turn : turns) {
    std::string& word = words.emplace_back(turn.role == Role::kProver ? "P" : "F");
    if (turn.until != Until::kTarget) word += turn.until == Until::kGivingUp ? "?" : "1st";
    if (turn.seconds != kForever) word += fmt::format(":{:g}", turn.seconds);
    if (turn.node_share < 1) word += fmt::format(":nodes*{}", turn.node_share);
    if (turn.max_gap != PUZZLE_NO_BOUND) word += fmt::format(":gap<={}", turn.max_gap);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

TEST(Schedule, FollowsItsTable) {
  const Target proof, first{.factor = kForever}, close{.factor = 1.2}, within{.max_length = 50};
  const struct {
    double proof_seconds, seconds;
    Target target;
    const char* turns;
  } rows[] = {
      // The proof looks quick.
      {0.001, 10, proof, "P?:5:nodes*0.9 F1st F:0.5 P? F P"},
      {0.001, kForever, proof, "P?:5:nodes*0.9 F1st F:0.5 P? F P"},
      {0.001, kForever, within, "P?:5:nodes*0.9 F1st F:0.5 P? F P"},
      {0.001, kForever, first, "P?:0.1:nodes*0.5 F1st F:0.5 P? F P"},
      {0.001, 0.025, proof, "P?:0.005:nodes*0.9 F1st F:0.005 P? F P"},
      // There is ample time for it.
      {0.1, 10, proof, "F1st P?:5 F1st F:0.5 P? F P"},
      {0.1, 10, close, "F1st F:0.01 P?:5 F1st F:0.5 P? F P"},
      {0.1, 10, within, "F1st F:0.01 P?:5 F1st F:0.5 P? F P"},
      {2, kForever, proof, "F1st F:0.1 P? F1st F:0.5 P? F P"},
      {100, kForever, proof, "F1st F:0.5 P? F1st F:0.5 P? F P"},
      // It may not fit.
      {5, 10, proof, "F1st P?:1 F1st F:0.5 P? F P"},
      {5, 1, proof, "F1st P?:0.2 F1st F:0.2 P? F P"},
      // It is hopeless.
      {2000, 10, proof, "F1st P?:0.1 F1st F:0.1 P?:gap<=16 F P"},
      {1e7, kForever, proof, "F1st P?:0.1 F1st F:0.1 P?:gap<=16 F P"},
      {kForever, kForever, first, "F1st F:0.1 P?:0.1 F1st F:0.1 P?:gap<=16 F P"},
      {kForever, 1, proof, "F1st P?:0.025 F1st F:0.025 P?:gap<=16 F P"},
  };
  for (const auto& [proof_seconds, seconds, target, turns] : rows) {
    EXPECT_EQ(Describe(PlanTurns(proof_seconds, seconds, target)), turns)
        << proof_seconds << " s of " << seconds;
  }
}

class Auto : public CoreTest {};

TEST_F(Auto, GivesASolutionHoweverWrongTheProversEstimateIs) {
  UseFakeClock(/*seconds_per_node=*/1e-6);
  runtime_->registry.Add(
      FakeEngine("boastful", PUZZLE_PROVES_SHORTEST, [](auto*, auto* host) -> puzzle_status {
        while (host->poll(host, 1000)) {
        }
        return PUZZLE_OK;
      }));
  Random random(1);
  const Board goal = SolvedBoard({6, 6});
  const Board board = RandomBoard(goal, random);
  const auto solve = [&](Target target, Allowance allowance) {
    return InJob(
        [&](auto& context) { return Search(context, {board, {goal, nullptr}, target}).Run(); },
        allowance);
  };
  EXPECT_TRUE(solve({.factor = kForever}, {}).solution);
  EXPECT_TRUE(solve({.factor = kForever}, {.nodes = 20'000}).solution);
  EXPECT_TRUE(solve({}, {.seconds = 0.1}).solution);
  EXPECT_TRUE(solve({}, {.nodes = 100'000}).solution);
  // With no time limit, the search has a solution by the time that its caller gives up.
  EXPECT_TRUE(solve({}, {.nodes = 5.1e6}).solution);
}

}  // namespace
}  // namespace puzzle::daemon
