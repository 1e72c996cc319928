#include "engines/anytime/class_evaluator.h"

namespace puzzle::anytime {
namespace {

// These come from trial runs on uniform boards from 6x6 to 10x10.
constexpr int kPerStep = 64, kPerSquaredStep = 12, kPerBlankStep = 4, kPerTurn = 50;

// Far tiles go first, but beyond this distance none is worth more than a few turns a step.
constexpr int kFar = 8;

int TileCost(int distance) {
  return distance * (kPerStep + kPerSquaredStep * std::min(distance, kFar));
}

}  // namespace

bool ClassEvaluator::Takes(const Position& position) {
  constexpr int kMaxClasses = 400;
  int classes = 0;
  for (int cell = 0; cell < position.size.cells(); ++cell) classes += position.goal[cell] == cell;
  return classes <= kMaxClasses;
}

ClassEvaluator::ClassEvaluator(Host host, Size size, Metric metric, std::span<const uint16_t> goal,
                               int blank_home)
    : Evaluator(host, size, metric == Metric::kSlides ? kPerTurn : 0, [](int, int) { return 0; }),
      blank_home_(grid().Index(blank_home)),
      first_distance_(grid().indices(), host),
      distances_(grid().indices(), host) {  // The first table, of zeros, is for open cells.
  const int first_open = std::ranges::find(goal, Position::kOpen) - goal.begin();
  for (int home = 0; home < size.cells(); ++home) {
    const bool is_open = goal[home] == Position::kOpen;
    ShareHash(home, is_open ? first_open : goal[home]);
    if (is_open) continue;
    if (goal[home] == home) {
      first_distance_[grid().Index(home)] = static_cast<int>(distances_.size());
      distances_.resize(distances_.size() + grid().indices(), UINT8_MAX);
    }
    const int first = first_distance_[grid().Index(home)] =
        first_distance_[grid().Index(goal[home])];
    for (int cell = 0; cell < size.cells(); ++cell) {
      uint8_t& distance = distances_[first + grid().Index(cell)];
      distance = std::min<int>(distance, size.Distance(cell, home));
    }
    host.Poll();
  }
}

BeamNode ClassEvaluator::Root(const Position& position) const {
  BeamNode root = Evaluator::Root(position);
  root.distance = 0;
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    root.distance += Distance(grid().Index(position.cells[cell]), grid().Index(cell));
  }
  return root;
}

void ClassEvaluator::Score(const BeamNode& parent, const PaddedBoard& board,
                           std::span<BeamNode> children) const {
  const int blank = board.blank();
  for (BeamNode& child : children) {
    const int next = blank + grid().Step(MoveAt(child.recent, 0));
    const int home = next + board[next].delta;
    const int before = Distance(home, next), after = Distance(home, blank);
    const int blank_change = Distance(blank_home_, next) - Distance(blank_home_, blank);
    child.distance = parent.distance + after - before + blank_change;
    child.score += TileCost(after) - TileCost(before) + kPerBlankStep * blank_change;
  }
}

}  // namespace puzzle::anytime
