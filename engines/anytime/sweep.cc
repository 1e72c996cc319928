// The second stage on a large board solves it from the outside in, once tiles are near home.
#include "engines/anytime/stages.h"

namespace puzzle::anytime {
namespace {

// The network alone would leave misplaced tiles scattered, each a long trip for the blank. So this
// evaluator also rewards the solved prefix of the order, whose length is a node's progress. It
// draws the next tile of the order towards its home, and the blank towards that tile.
class SweepEvaluator : public NetworkEvaluator {
 public:
  SweepEvaluator(Host host, Size size, Metric metric, const SolvingOrder& order, int count)
      : NetworkEvaluator(host, size, metric, NetworkFor(size, metric)),
        order_(order),
        count_(count),
        homes_(size.cells(), host),
        ordinals_(grid().indices(), host) {
    for (int ordinal = 0; ordinal < size.cells(); ++ordinal) {
      homes_[ordinal] = grid().Index(order.Cell(ordinal));
      ordinals_[homes_[ordinal]] = ordinal;
    }
  }

  BeamNode Root(const Position& position) const override {
    BeamNode root = NetworkEvaluator::Root(position);
    root.progress = std::min(order_.SolvedPrefix(position), count_);
    return root;
  }

 private:
  static constexpr int kPerSolvedCell = Network::kOneMove;
  static constexpr int kPerTileStep = Network::kOneMove * 6 / 5;
  static constexpr int kPerBlankStep = Network::kOneMove * 2 / 5;
  // Without this, the blank would be lured away for good by easier gains elsewhere.
  static constexpr int kPerFarBlankStep = Network::kOneMove / 2;
  static constexpr int kNearBlankSteps = 8;

  int PrefixCost(int solved, int next_tile, int blank) const {
    const int gap = grid().Offset(next_tile - blank).distance;
    return kPerTileStep * grid().Offset(homes_[solved] - next_tile).distance + kPerBlankStep * gap +
           kPerFarBlankStep * std::max(gap - kNearBlankSteps, 0) - kPerSolvedCell * solved;
  }

  void Score(const BeamNode& parent, const PaddedBoard& board,
             std::span<BeamNode> children) const override {
    NetworkEvaluator::Score(parent, board, children);
    const int blank = board.blank();
    const int before = PrefixCost(parent.progress, board.Where(homes_[parent.progress]), blank);
    for (BeamNode& child : children) {
      const int next = child.blank;
      const auto where_in_child = [&](int ordinal) {
        const int index = board.Where(homes_[ordinal]);
        return index == next ? blank : index;
      };
      int solved = std::min(parent.progress, ordinals_[next]);
      while (solved < count_ && where_in_child(solved) == homes_[solved]) ++solved;
      child.progress = solved;
      child.score += PrefixCost(solved, where_in_child(solved), next) - before;
    }
  }

  const SolvingOrder& order_;
  int count_;
  BudgetVector<int> homes_, ordinals_;  // They map ordinals to padded indices, and back.
};

}  // namespace

bool Sweep(Host host, const SolvingOrder& order, int count, PartialSolution& solution,
           const BeamBudget& budget) {
  constexpr double kLevelsPerCell = 4;
  // After this many levels without progress, the constructive solver places the next tile.
  constexpr int kPatience = 70;
  WidthController controller(host, budget.seconds);
  ConstructiveSolver constructive(host, order, solution);
  const SweepEvaluator evaluator(host, solution.size(), solution.metric(), order, count);
  Beam beam(host, evaluator, budget.max_width, budget.threads, Beam::Merging::kOn);
  while (order.SolvedPrefix(solution.position()) < count && !controller.late()) {
    beam.Start(solution.position());
    int solved = beam.best().progress;
    // The blank first has to reach the next cell.
    int improved_at = solution.size().Distance(solution.blank(), order.Cell(solved));
    while (solved < count && beam.depth() - improved_at < kPatience && !controller.late()) {
      const double levels = kLevelsPerCell * (count - solved) + beam.best().distance + kPatience;
      if (!beam.Advance(controller.Width(beam, levels))) break;
      if (beam.best().progress > solved) improved_at = beam.depth();
      solved = std::max(solved, beam.best().progress);
    }
    solution.SlideAll(beam.MovesTo(beam.best()));
    if (!host.Poll() || !constructive.SolvePrefix(std::min(count, solved + 1))) return false;
  }
  return constructive.SolvePrefix(count);
}

}  // namespace puzzle::anytime
