#include "engines/anytime/descent.h"

#include "engines/anytime/gather.h"
#include "engines/anytime/placer.h"
#include "engines/anytime/sweep.h"
#include "engines/puzzle/distance.h"

namespace puzzle {
namespace {

// The part of `position` in `area`, as a board of its own. All the rest must be solved.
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

// Completes the moves of a beam that has stalled, usually on a few tangled tiles.
Descent Rescue(Host host, const Position& position, const Moves& moves) {
  Trail trail(position);
  trail.Slide(moves);
  const Peeling peeling(position.size, position.blank_home);
  if (!Placer(peeling, trail).Place(position.size.cells(), host)) return {};
  return {trail.moves()};
}

}  // namespace

bool IsSmall(Size size) { return std::max(size.width, size.height) <= 10; }

Descent DescendDirectly(Host host, const Position& position, const Allowance& allowance,
                        int bound) {
  // The levels without a nearer board after which the beam has stalled.
  constexpr int kPatience = 100;
  Pace pace(allowance.seconds);
  const NetworkRanking ranking(position.size);
  Beam beam(host, ranking, allowance.width, allowance.threads);
  beam.Start(position);
  int record = beam.best().distance;
  int record_depth = 0;
  while (beam.best().distance > 0) {
    if (beam.depth() - record_depth > kPatience) {
      return Rescue(host, position, beam.MovesTo(beam.best()));
    }
    const double levels = std::min<double>(bound - beam.depth(), 1.5 * beam.best().distance + 30);
    // The last moves are easy to find, so the width may dwindle over them.
    const int width = pace.Width(beam, std::max(levels - 26, 12.0));
    if (!beam.Step(width, bound)) return {.exhaustive = !beam.narrowed()};
    if (beam.best().distance < record) {
      record = beam.best().distance;
      record_depth = beam.depth();
    }
  }
  return {beam.MovesTo(beam.best()), !beam.narrowed()};
}

Descent DescendInStages(Host host, const Position& position, const Allowance& allowance) {
  const Pace clock(allowance.seconds);
  const auto share = [&](double fraction) {
    return Allowance{allowance.width, fraction * (allowance.seconds - clock.elapsed()),
                     allowance.threads};
  };
  const Peeling peeling(position.size, position.blank_home);
  const Peeling::Line& last_line = *std::ranges::find_if(
      peeling.lines(), [](const Peeling::Line& line) { return IsSmall(line.rest.size); });
  const int cells = position.size.cells();
  Trail trail(position);

  // Each stage's share of the time is about its share of what twice the width would save.
  const double distance = ManhattanDistance(position);
  Allowance for_gather = share(distance / (distance + 20 * cells));
  // Leaves the constructive solver twice the time that it would need now.
  for_gather.seconds = std::min(for_gather.seconds, allowance.seconds - 4e-7 * distance);
  Gather(host, trail, for_gather);
  // If tiles are still far from home, the constructive solver is both quicker and better.
  const bool gathered = ManhattanDistance(trail.position()) < 6 * cells;
  const Allowance for_sweep = share(std::min(0.85, 1.0 * last_line.end / cells));
  if (gathered && !Sweep(host, peeling, last_line.end, trail, for_sweep)) return {};
  Placer placer(peeling, trail);
  if (!placer.Place(last_line.end, host)) return {};
  // The core has few levels, and a narrow beam would stall on it.
  Allowance for_core = share(0.9);
  for_core.width = std::max(for_core.width, std::min(20 * for_core.width, 10'000));
  const Descent core =
      DescendDirectly(host, Crop(trail.position(), last_line.rest), for_core, INT_MAX);
  if (core.moves) trail.Slide(*core.moves);
  if (!placer.Place(cells, host)) return {};
  return {trail.moves()};
}

}  // namespace puzzle
