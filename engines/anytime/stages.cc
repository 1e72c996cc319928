#include "engines/anytime/stages.h"

#include "engines/anytime/class_evaluator.h"
#include "engines/puzzle/distance.h"

namespace puzzle::anytime {
namespace {

// Returns the part of `position` in `area` as a board of its own. All the rest must be solved.
Position Crop(const Position& position, const Rectangle& area) {
  const Size size = position.size;
  const auto local = [&](int cell) {
    return (size.Row(cell) - area.top) * area.size.width + size.Column(cell) - area.left;
  };
  Position part{area.size, local(position.blank_home)};
  for (int cell = 0; cell < area.size.cells(); ++cell) {
    part.cells.push_back(local(position.cells[area.Cell(size, cell)]));
  }
  return part;
}

// The first solution that a beam finds has the fewest moves of tiles. One with fewer slides may lie
// a few levels deeper, so this goes on until it has not found any for a while.
BudgetVector<Move> FewestSlides(Beam& beam, int width) {
  constexpr int kPatience = 12;
  BudgetVector<Move> best = beam.MovesTo(beam.best());
  for (int idle = 0;; ++idle) {
    const BeamNode node = std::ranges::min(beam.level(), {}, [](const BeamNode& each) {
      return std::pair(each.distance > 0, each.score);
    });
    if (node.distance == 0) {
      BudgetVector<Move> moves = beam.MovesTo(node);
      if (Length(Metric::kSlides, moves) < Length(Metric::kSlides, best))
        best = std::move(moves), idle = 0;
    }
    if (idle == kPatience || !beam.Advance(width)) return best;
  }
}

}  // namespace

uint64_t StageBytes(Size size, int width) {
  constexpr int kTableBytesPerCell = 250;
  const int padded_cells =
      (size.width + PaddedGrid::kWalls) * (size.height + 2 * PaddedGrid::kWalls);
  return 2 * Beam::Bytes(width, Beam::Merging::kOn) + kTableBytesPerCell * padded_cells;
}

BeamResult SolveConstructively(Host host, const Position& position, std::span<const Move> prefix,
                               std::span<const uint16_t> classes) {
  PartialSolution solution(host, position);
  solution.SlideAll(prefix);
  const SolvingOrder order(host, position.size, position.blank_home);
  int count = position.size.cells();
  while (!classes.empty() && classes[order.Cell(count - 1)] == Position::kOpen) --count;
  if (!ConstructiveSolver(host, order, solution, classes).SolvePrefix(count)) return {};
  return {solution.TakeMoves()};
}

BeamResult SolveDirectly(Host host, const Position& position, Metric metric,
                         const BeamBudget& budget, int bound, std::span<const uint16_t> classes) {
  // The beam has stalled after this many levels without progress. Among open cells, the blank may
  // first have to cross the board.
  const int patience = 100 + (classes.empty() ? 0 : position.size.width + position.size.height);
  // The last moves are easy to find, so no time is kept for them and the width dwindles there.
  constexpr double kEasyLevels = 40, kMinLevels = 12;
  WidthController controller(host, budget.seconds);
  std::unique_ptr<const Evaluator> evaluator;
  if (classes.empty()) {
    evaluator = std::make_unique<NetworkEvaluator>(host, position.size, metric,
                                                   NetworkFor(position.size, metric));
  } else {
    evaluator =
        std::make_unique<ClassEvaluator>(host, position.size, metric, classes, position.blank_home);
  }
  // Fewer slides take more moves, and so do tiles that must pass through many that have no home.
  constexpr double kSlidesStretch = 1.4, kClassesStretch = 2;
  const double stretch =
      (metric == Metric::kSlides ? kSlidesStretch : 1) * (classes.empty() ? 1 : kClassesStretch);
  auto beam = std::make_unique<Beam>(host, *evaluator, budget.max_width, budget.threads);
  beam->Start(position);
  int least_distance = beam->best().distance, improved_at = 0, width = 0;
  while (least_distance > 0 && beam->depth() - improved_at <= patience) {
    const double levels =
        std::min<double>(bound - beam->depth(), stretch * ExpectedLevels(beam->best().distance));
    width = controller.Width(*beam, std::max(levels - kEasyLevels, kMinLevels));
    if (!beam->Advance(width, bound)) return {.exhaustive = !beam->truncated()};
    if (beam->best().distance < least_distance) improved_at = beam->depth();
    least_distance = std::min(least_distance, beam->best().distance);
  }
  BudgetVector<Move> moves = beam->MovesTo(beam->best());
  if (least_distance == 0 && metric == Metric::kSlides && width > 0)
    moves = FewestSlides(*beam, width);
  if (least_distance == 0) return {std::move(moves), !beam->truncated()};
  beam.reset();  // The constructive solver may need its memory.
  return SolveConstructively(host, position, moves, classes);
}

BeamResult SolveInStages(Host host, const Position& position, Metric metric,
                         const BeamBudget& budget, uint64_t seed) {
  const Timer timer(host);
  // Each stage's share of the time left is about its share of what twice the width would save.
  const auto share = [&](double fraction) {
    return BeamBudget{budget.max_width, fraction * (budget.seconds - timer.elapsed()),
                      budget.threads};
  };
  constexpr int kCoreSide = 8;  // On a larger core, a narrow beam often stalls.
  const SolvingOrder order(host, position.size, position.blank_home);
  const SolvingOrder::Line& last_line =
      *std::ranges::find_if(order.lines(), [](const SolvingOrder::Line& line) {
        return std::max(line.rest.size.width, line.rest.size.height) <= kCoreSide;
      });
  const int cells = position.size.cells();
  PartialSolution solution(host, position, metric);
  ConstructiveSolver constructive(host, order, solution);

  // Stage 1: gather, but leave the constructive solver twice the time that it would need now.
  constexpr int kHalfShareDistance = 17;  // Gathering gets half if tiles are this far on average.
  constexpr double kSecondsKeptPerDistance = 4e-7;
  const double distance = ManhattanDistance(position);
  BeamBudget stage = share(distance / (distance + kHalfShareDistance * cells));
  stage.seconds = std::min(stage.seconds, budget.seconds - kSecondsKeptPerDistance * distance);
  Gather(host, solution, stage, seed);
  if (!host.Poll()) return {};

  // Stage 2: sweep. If tiles are still far from home, the constructive solver does better alone.
  constexpr int kMaxSweepDistance = 6;
  constexpr double kMaxSweepShare = 0.85;
  const bool gathered = ManhattanDistance(solution.position()) < kMaxSweepDistance * cells;
  stage = share(std::min(kMaxSweepShare, 1.0 * last_line.end / cells));
  if (gathered && !Sweep(host, order, last_line.end, solution, stage)) return {};
  if (!constructive.SolvePrefix(last_line.end)) return {};

  // Stage 3: solve the core. It has few levels, and a narrow beam would stall on it.
  constexpr int kCoreWidening = 20, kAmpleWidth = 10'000;
  constexpr double kCoreShare = 0.9;
  stage = share(kCoreShare);
  stage.max_width =
      std::max(stage.max_width, std::min(kCoreWidening * stage.max_width, kAmpleWidth));
  const Position core = Crop(solution.position(), last_line.rest);
  if (const auto moves = SolveDirectly(host, core, metric, stage, INT_MAX).moves)
    solution.SlideAll(*moves);
  if (!constructive.SolvePrefix(cells)) return {};
  return {solution.TakeMoves()};
}

}  // namespace puzzle::anytime
