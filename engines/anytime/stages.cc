#include "engines/anytime/stages.h"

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

}  // namespace

BeamResult SolveConstructively(Host host, const Position& position, std::span<const Move> prefix) {
  PartialSolution solution(host, position);
  solution.SlideAll(prefix);
  if (position.size.height == 1) {
    const Move homeward = solution.blank() < position.blank_home ? Move::kRight : Move::kLeft;
    while (solution.blank() != position.blank_home) solution.Slide(homeward);
  } else {
    const SolvingOrder order(host, position.size, position.blank_home);
    if (!ConstructiveSolver(host, order, solution).SolvePrefix(position.size.cells())) return {};
  }
  return {solution.TakeMoves()};
}

BeamResult SolveDirectly(Host host, const Position& position, const BeamBudget& budget, int bound) {
  constexpr int kPatience = 100;  // The beam has stalled after this many levels without progress.
  // The last moves are easy to find, so no time is kept for them and the width dwindles there.
  constexpr double kEasyLevels = 26, kMinLevels = 12;
  WidthController controller(host, budget.seconds);
  const NetworkEvaluator evaluator(host, position.size);
  auto beam = std::make_unique<Beam>(host, evaluator, budget.max_width, budget.threads);
  beam->Start(position);
  int least_distance = beam->best().distance, improved_at = 0;
  while (least_distance > 0 && beam->depth() - improved_at <= kPatience) {
    const double levels =
        std::min<double>(bound - beam->depth(), ExpectedLevels(beam->best().distance));
    const int width = controller.Width(*beam, std::max(levels - kEasyLevels, kMinLevels));
    if (!beam->Advance(width, bound)) return {.exhaustive = !beam->truncated()};
    if (beam->best().distance < least_distance) improved_at = beam->depth();
    least_distance = std::min(least_distance, beam->best().distance);
  }
  BudgetVector<Move> moves = beam->MovesTo(beam->best());
  if (least_distance == 0) return {std::move(moves), !beam->truncated()};
  beam.reset();  // The constructive solver may need its memory.
  return SolveConstructively(host, position, moves);
}

BeamResult SolveInStages(Host host, const Position& position, const BeamBudget& budget) {
  const Timer timer(host);
  // Each stage's share of the time left is about its share of what twice the width would save.
  const auto share = [&](double fraction) {
    return BeamBudget{budget.max_width, fraction * (budget.seconds - timer.elapsed()),
                      budget.threads};
  };
  const SolvingOrder order(host, position.size, position.blank_home);
  const SolvingOrder::Line& last_line = *std::ranges::find_if(
      order.lines(), [](const SolvingOrder::Line& line) { return IsSmall(line.rest.size); });
  const int cells = position.size.cells();
  PartialSolution solution(host, position);
  ConstructiveSolver constructive(host, order, solution);

  // Stage 1: gather, but leave the constructive solver twice the time that it would need now.
  constexpr int kHalfShareDistance = 20;  // Gathering gets half if tiles are this far on average.
  constexpr double kSecondsKeptPerDistance = 4e-7;
  const double distance = ManhattanDistance(position);
  BeamBudget stage = share(distance / (distance + kHalfShareDistance * cells));
  stage.seconds = std::min(stage.seconds, budget.seconds - kSecondsKeptPerDistance * distance);
  Gather(host, solution, stage);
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
  if (const auto moves = SolveDirectly(host, core, stage, INT_MAX).moves) solution.SlideAll(*moves);
  if (!constructive.SolvePrefix(cells)) return {};
  return {solution.TakeMoves()};
}

}  // namespace puzzle::anytime
