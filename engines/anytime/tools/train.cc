// Fits a network by value iteration, and prints engines/anytime/weights.inc, slide_weights.inc or
// midsize_weights.inc.
//
// A group of related boards, like a level of a beam, walks from a random board to the goal. Each
// member's target is the depth of a short search from it, plus the estimate where that search ends.
// A beam only compares boards, so the loss counts almost only the differences within a group.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <ranges>

#include "daemon/host/engine_call.h"
#include "daemon/host/runtime.h"
#include "engines/anytime/beam.h"
#include "engines/anytime/partial_solution.h"
#include "engines/anytime/tools/model.h"
#include "engines/puzzle/canonical.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"

namespace puzzle::anytime {
namespace {

constexpr int kMembers = 6, kLookDepth = 18, kLookWidth = 16;
constexpr int kPatience = 4;  // A group that is stuck would fill the replay buffer with few boards.
constexpr size_t kFreshGroups = 14;  // Each step adds this many groups to the replay buffer.
constexpr int kBatchGroups = 48;     // Each step learns from this many.
constexpr size_t kReplayGroups = 16384;
constexpr float kRate = 1.1e-3F;

struct Example {
  Inputs inputs;
  float target;  // The board needs about this many moves.
};

struct Group {
  std::vector<Example> members;
  Inputs goal;
};

Position RandomStart(int max_side, Random& random) {
  // A side of 0 stands for any rectangle from 4x2 to 12x12, and one of 1 for a thin one.
  constexpr std::array kSides = {4, 5, 5, 5, 6, 6,  6, 6, 6, 6, 7, 7,
                                 7, 7, 7, 7, 8, 10, 0, 0, 1, 1, 1};
  const int side = kSides[random.Below(kSides.size())];
  const int width = side > 1 ? side : 4 + random.Below(9);
  const int height = side > 1 ? side : 2 + random.Below(side == 0 ? 11 : 2);
  Board goal = SolvedBoard({std::min(width, max_side), std::min(height, max_side)});
  if (random.Below(4) == 0) goal = RandomBoard(goal, random);
  const Board board = random.Below(4) != 0 ? RandomBoard(goal, random)
                                           : RandomWalk(goal, 5 + 2 * random.Below(30), random);
  return Canonicalize(board, goal).position;
}

// Most of these boards are long walks from their goal, which may have its blank anywhere.
Position RandomMidsizeStart(Random& random) {
  constexpr std::array<Size, 12> kSizes = {{{5, 5},
                                            {6, 5},
                                            {6, 6},
                                            {6, 6},
                                            {6, 6},
                                            {6, 6},
                                            {7, 6},
                                            {7, 7},
                                            {7, 7},
                                            {7, 7},
                                            {7, 7},
                                            {8, 8}}};
  Board goal = SolvedBoard(kSizes[random.Below(kSizes.size())]);
  if (random.Below(2) == 0) goal = RandomBoard(goal, random);
  const int longest_walk = 25 * goal.size().cells();
  const Board board = random.Below(4) == 0
                          ? RandomBoard(goal, random)
                          : RandomWalk(goal, 5 + random.Below(longest_walk), random);
  return Canonicalize(board, goal).position;
}

// Walks one group towards the goal.
class Episode {
 public:
  Episode(Host host, Metric metric, const Network& network, const Position& start)
      : metric_(metric),
        evaluator_(host, start.size, metric, network),
        beam_(host, evaluator_, kLookWidth, 1),
        goal_(evaluator_.grid(), SolvedPosition(start.size, start.blank_home)),
        members_{start},
        least_distance_(ManhattanDistance(start)) {}

  bool over() const { return rounds_left_ <= 0 || members_.empty(); }

  // Labels the members, and replaces them with boards that their searches reached. A label takes
  // the share `trust` of what the model adds to the Manhattan distance.
  Group Advance(const Model& model, float trust, Random& random) {
    Group group{{}, goal_};
    Reached reached;
    const float zero = model.Estimate(goal_, sums_);
    const int depth = members_.size() == 1 ? 2 + random.Below(kLookDepth) : kLookDepth;
    for (const Position& member : members_) {
      if (!LookAhead(member, depth)) continue;
      const BeamNode& best = beam_.best();
      const Inputs end(evaluator_.grid(), After(member, best));
      const float rest =
          best.distance + trust * (model.Estimate(end, sums_) - best.distance - zero);
      const int cost = (metric_ == Metric::kSlides ? Network::kMovesPerSlide : 1) *
                       Length(metric_, beam_.MovesTo(best));
      group.members.push_back({Inputs(evaluator_.grid(), member), cost + rest});
      if (best.distance == 0) continue;
      // A wide beam also holds boards that look worse, so those get a chance too.
      constexpr float kGapWeight = 0.3F;
      for (const BeamNode& node : {best, beam_.level()[random.Below(beam_.level().size())]}) {
        const float gap = static_cast<float>(node.score - best.score) / Network::kOneMove;
        reached.emplace(rest + kGapWeight * gap, After(member, node));
      }
    }
    Regroup(std::move(reached));
    return group;
  }

 private:
  using Reached = std::multimap<float, Position>;  // The key is the estimate.

  Position After(const Position& start, const BeamNode& node) const {
    PartialSolution solution(evaluator_.grid().host(), start);
    solution.SlideAll(beam_.MovesTo(node));
    return solution.position();
  }

  bool LookAhead(const Position& position, int depth) {
    beam_.Start(position);
    while (beam_.best().distance > 0 && beam_.depth() < depth) {
      if (!beam_.Advance(kLookWidth)) return false;
    }
    return true;
  }

  void Regroup(Reached reached) {
    const bool half_solved = reached.size() <= members_.size();
    members_.clear();
    for (auto& [estimate, position] : reached) {
      if (members_.size() < kMembers && std::ranges::count(members_, position) == 0) {
        members_.push_back(std::move(position));
      }
    }
    const int distance = members_.empty() ? least_distance_ : ManhattanDistance(members_[0]);
    rounds_left_ = distance < least_distance_ ? kPatience : rounds_left_ - 1;
    least_distance_ = std::min(least_distance_, distance);
    if (half_solved) rounds_left_ = std::min(rounds_left_, 1);
  }

  Metric metric_;
  NetworkEvaluator evaluator_;
  Beam beam_;
  Inputs goal_;
  std::vector<Position> members_;
  int least_distance_;  // This is the least Manhattan distance so far.
  int rounds_left_ = kPatience;
  Model::Sums sums_;
};

// Uses Huber's loss on each error's difference from the group's mean, and a little on the mean.
void AddLoss(const Group& group, Model& model, std::array<Model::Sums, kMembers + 1>& sums) {
  constexpr float kErrorClip = 3, kMeanClip = 5, kMeanWeight = 0.005F;
  const float zero = model.Estimate(group.goal, sums.back());
  std::array<float, kMembers> errors;
  float mean = 0;
  for (size_t i = 0; i < group.members.size(); ++i) {
    errors[i] = model.Estimate(group.members[i].inputs, sums[i]) - zero - group.members[i].target;
    mean += errors[i] / group.members.size();
  }
  float total = 0;
  for (size_t i = 0; i < group.members.size(); ++i) {
    const float gradient = std::clamp(errors[i] - mean, -kErrorClip, kErrorClip) +
                           kMeanWeight * std::clamp(mean, -kMeanClip, kMeanClip);
    model.Backpropagate(group.members[i].inputs, sums[i], gradient);
    total += gradient;
  }
  model.Backpropagate(group.goal, sums.back(), -total);
}

struct Options {
  int steps = 150'000;
  uint64_t seed = 1;
  bool slides = false;
  bool midsize = false;  // If so, it starts from the general network, and not from nothing.
};

Network Train(const Options& options) {
  const auto [steps, seed, slides, midsize] = options;
  const Metric metric = slides ? Metric::kSlides : Metric::kTiles;
  daemon::Runtime runtime({});
  daemon::RequestContext context(runtime);
  const daemon::EngineCall call(context);
  Random random(seed);
  Model model = midsize ? Model(GeneralNetwork(metric)) : Model(random);
  const float rate = midsize ? kRate / 2 : kRate;
  std::deque<Group> replay;
  std::array<Model::Sums, kMembers + 1> sums;
  size_t made = 0;
  for (int step = 0; step < steps; ++step) {
    // While searches still stall, full trust and large boards would inflate the targets for ever.
    const float trust = 0.99 - (midsize ? 0 : 0.19 * std::max(0.0, 1 - step / 2000.0));
    const int max_side = 6 + step / 1000;
    const Network network = model.Rounded();
    while (made < (step + 4) * kFreshGroups) {
      for (Episode episode(Host(call.abi()), metric, network,
                           midsize ? RandomMidsizeStart(random) : RandomStart(max_side, random));
           !episode.over(); ++made) {
        replay.push_front(episode.Advance(model, trust, random));
        if (replay.size() > kReplayGroups) replay.pop_back();
      }
    }
    // Early targets go stale fast, so at first only the newest are used.
    const size_t recent = std::min(replay.size(), made / 16 + 3 * kFreshGroups);
    for (int i = 0; i < kBatchGroups; ++i) AddLoss(replay[random.Below(recent)], model, sums);
    model.Learn(rate * std::min(1.0F, 1.5F * (steps - step) / steps));
    if (step > steps / 4) model.RoundHiddenWeights();
  }
  return model.Rounded();
}

void Print(const Network& network) {
  constexpr size_t kPerLine = 32;
  const auto print = [&](const auto& weights) {
    fmt::print("{{{{\n");
    for (const auto line : weights | std::views::chunk(kPerLine)) {
      fmt::print("{},\n", fmt::join(line, ","));
    }
    fmt::print("}}}},\n");
  };
  fmt::print("// Written by anytime_train. Do not edit.\n");
  print(network.hidden);
  print(network.linear);
}

}  // namespace
}  // namespace puzzle::anytime

int main(int argc, char** argv) try {
  CLI::App app("Fits the anytime engine's network, and prints its weights.");
  puzzle::anytime::Options options;
  auto* slides = app.add_flag("--slides", options.slides, "Count whole slides");
  app.add_flag("--midsize", options.midsize, "Adapt the general network to sides of 5 to 8")
      ->excludes(slides);
  app.add_option("--steps", options.steps, "Steps of the optimiser")->capture_default_str();
  app.add_option("--seed", options.seed, "Seed of the boards and the first weights")
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  puzzle::anytime::Print(puzzle::anytime::Train(options));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
