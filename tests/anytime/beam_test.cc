// The beam and the network's incremental scores, against plain computations from whole boards.
#include "engines/anytime/beam.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "engines/anytime/partial_solution.h"
#include "engines/anytime/tools/model.h"
#include "engines/anytime/width_controller.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/goal.h"
#include "tests/support/test_host.h"

namespace puzzle::anytime {
namespace {

Position RandomPosition(Size size, Random& random) {
  const Board goal = RandomBoard(SolvedBoard(size), random);
  return Canonicalize(RandomBoard(goal, random), goal).position;
}

Position After(const Position& start, const BudgetVector<Move>& moves) {
  PartialSolution solution(moves.get_allocator().host, start);
  solution.SlideAll(moves);
  return solution.position();
}

TEST(Beam, ScoresAsTheModelDoesOnEveryInstructionSet) {
  Random random(1);
  const Model model(GeneralNetwork(Metric::kTiles));
  const TestHost host;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Size size : {Size{4, 2}, {5, 5}, {12, 7}}) {
      const Position start = RandomPosition(size, random);
      const NetworkEvaluator evaluator(host.host(), size, Metric::kTiles,
                                       GeneralNetwork(Metric::kTiles));
      Beam beam(host.host(), evaluator, 20, 1);
      beam.Start(start);
      while (beam.depth() < 40 && beam.best().distance > 0) ASSERT_TRUE(beam.Advance(20));
      Model::Sums sums;
      const auto estimate = [&](const BeamNode& node) {
        return model.Estimate(Inputs(evaluator.grid(), After(start, beam.MovesTo(node))), sums);
      };
      for (const BeamNode& node : beam.level()) {
        EXPECT_NEAR(static_cast<double>(node.score - beam.best().score) / Network::kOneMove,
                    estimate(node) - estimate(beam.best()), 1e-3)
            << hwy::TargetName(target) << " " << size.ToString();
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Rounding limits the weights, so it would change any that could overflow.
TEST(Network, NoSumCanLeaveItsByte) {
  for (const Network* network : {&GeneralNetwork(Metric::kTiles), &GeneralNetwork(Metric::kSlides),
                                 &NetworkFor({6, 6}, Metric::kTiles)}) {
    EXPECT_TRUE(Model(*network).Rounded().hidden == network->hidden);
  }
  Network extreme = GeneralNetwork(Metric::kTiles);
  extreme.hidden[Network::kCells.Row(0, 0)] = INT8_MAX;
  EXPECT_LT(Model(extreme).Rounded().hidden[Network::kCells.Row(0, 0)],
            UINT8_MAX - Network::kZeroSum);
}

TEST(Beam, KnowsTheWayToEveryNodeOfADeepSearch) {
  for (const int threads : {1, 3}) {
    Random random(2);
    const TestHost host({.threads = threads});
    const Position start = RandomPosition({9, 8}, random);
    const NetworkEvaluator evaluator(host.host(), start.size, Metric::kTiles,
                                     GeneralNetwork(Metric::kTiles));
    Beam beam(host.host(), evaluator, 1200, threads);
    beam.Start(start);
    while (beam.depth() < 170) ASSERT_TRUE(beam.Advance(1200));
    EXPECT_GT(beam.level().size(), 1200);
    for (const BeamNode& node : beam.level()) {
      ASSERT_EQ(ManhattanDistance(After(start, beam.MovesTo(node))), node.distance);
    }
  }
}

TEST(Beam, MergesNodesThatEndAlikeAndKeepsTheBest) {
  Random random(4);
  const TestHost host;
  const Position start = RandomPosition({12, 12}, random);
  const NetworkEvaluator evaluator(host.host(), start.size, Metric::kTiles,
                                   GeneralNetwork(Metric::kTiles));
  Beam beam(host.host(), evaluator, 20, 1, Beam::Merging::kOn);
  beam.Start(start);
  int merged_levels = 0;
  while (beam.depth() < 200) {
    ASSERT_TRUE(beam.Advance(20));
    EXPECT_EQ(std::ranges::min(beam.level(), {}, &BeamNode::score).score, beam.best().score);
    if (beam.level().size() <= 20) continue;
    std::set<std::pair<int, Move>> endings;
    for (const BeamNode& node : beam.level()) {
      EXPECT_TRUE(endings.emplace(node.blank, MoveAt(node.recent, 0)).second);
      ASSERT_EQ(ManhattanDistance(After(start, beam.MovesTo(node))), node.distance);
    }
    ++merged_levels;
  }
  EXPECT_GT(merged_levels, 20);
}

TEST(Beam, ReachesEachBoardOnceWhenItIsWideEnough) {
  const TestHost host;
  const NetworkEvaluator evaluator(host.host(), {3, 2}, Metric::kTiles,
                                   GeneralNetwork(Metric::kTiles));
  Beam beam(host.host(), evaluator, 100'000, 1);
  beam.Start(SolvedPosition({3, 2}, 0));
  size_t boards = 1;
  while (beam.Advance(100'000)) boards += beam.level().size();
  EXPECT_EQ(boards, 360);
  EXPECT_EQ(beam.depth(), 21);
  EXPECT_FALSE(beam.truncated());
}

TEST(WidthController, EndsABeamOnTimeByTheHostsClock) {
  // This clock counts a second for each expanded node, so no real clock could stand in for it.
  static double seconds_left;
  const puzzle_host clock{.seconds_left = [](const puzzle_host*) { return seconds_left; }};
  for (const double limit : {20'000, 100'000}) {
    seconds_left = limit;
    Random random(3);
    const TestHost host;
    const Position start = RandomPosition({9, 8}, random);
    const NetworkEvaluator evaluator(host.host(), start.size, Metric::kTiles,
                                     GeneralNetwork(Metric::kTiles));
    Beam beam(host.host(), evaluator, 2000, 1);
    WidthController controller(Host(&clock), limit);
    beam.Start(start);
    for (int levels = 200; levels > 0; --levels) {
      const int width = controller.Width(beam, levels);
      seconds_left -= std::min<int>(width, beam.level().size());
      ASSERT_TRUE(beam.Advance(width));
    }
    EXPECT_NEAR(seconds_left, 0, limit / 20);
  }
}

}  // namespace
}  // namespace puzzle::anytime
