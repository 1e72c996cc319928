#include "engines/anytime/gather_evaluator.h"

#include <cmath>

namespace puzzle::anytime {
namespace {

// These are the weights of the terms. They are round values, chosen by trials on seeded boards from
// 100x2 to 100x100.
constexpr int kUnit = GatherEvaluator::kUnit;
constexpr double kLaneReward = 0.3;
constexpr double kHeadingScale = 0.8;  // A heading saturates past this many times the spread.
constexpr float kRevisitCost = 0.015F * kUnit;
constexpr float kAttractorSpeed = 0.4F;  // It moves this many cells in a move.
constexpr float kThinBreadth = 6;  // Past this, its pull falls with the square of the breadth.
constexpr float kCostPerStepToExit = 0.3F * kUnit;

}  // namespace

GatherEvaluator::GatherEvaluator(Host host, Size size, std::span<const float> visits,
                                 double turn_cost)
    : Evaluator(host, size, static_cast<int>(kUnit * turn_cost), [](int, int) { return 0; }),
      size_(size),
      visits_(visits),
      cell_costs_(grid().indices(), host),
      places_(host) {
  places_.reserve(size.cells());
  for (int cell = 0; cell < size.cells(); ++cell)
    places_.emplace_back(size.Column(cell), size.Row(cell));
}

void GatherEvaluator::SetArea(const Rectangle& area, double spread) {
  if (area.size != area_.size) pressure_.emplace(grid().host(), area.size);
  area_ = area;
  Confine(size_, area);
  for (int offset = -kMaxSide; offset <= kMaxSide; ++offset) {
    const double scaled = offset / spread;
    costs_[offset] = static_cast<int>(kUnit * scaled * offset / 2);
    pulls_[offset] = static_cast<int>(kUnit * scaled);
    headings_[offset] =
        static_cast<int>(std::sqrt(kUnit * kLaneReward) * std::tanh(scaled / kHeadingScale));
  }
}

void GatherEvaluator::Refresh(const Position& position, int moves, std::optional<int> exit) {
  const auto [width, height] = area_.size;
  const auto [breadth, length] = std::minmax(width, height);
  way_length_ = 2 * length;
  travelled_ = std::fmod(travelled_ + kAttractorSpeed * moves, way_length_);
  attraction_ = exit ? 0 : kUnit / (breadth * breadth + kThinBreadth * kThinBreadth);

  for (int y = 0, local = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++local) {
      const int home = position.cells[(area_.top + y) * size_.width + area_.left + x];
      const auto [column, row] = places_[home];
      const bool is_tile = home != position.blank_home;
      pressure_->SetPull(local, is_tile ? pulls_[column - area_.left - x] : 0,
                         is_tile ? pulls_[row - area_.top - y] : 0);
    }
  }
  const std::span pressure = pressure_->Solve();
  for (int y = 0, local = 0; y < height; ++y) {
    const int first = (area_.top + y) * size_.width + area_.left;
    CellCosts* costs = &cell_costs_[grid().Index(first)];
    for (int x = 0; x < width; ++x, ++local) {
      const int to_exit = exit ? size_.Distance(first + x, *exit) : 0;
      costs[x] = {static_cast<int>(pressure[local] + kCostPerStepToExit * to_exit),
                  static_cast<int>(kRevisitCost * visits_[first + x]),
                  static_cast<float>(width >= height ? x : y)};
    }
  }
}

float GatherEvaluator::Attractor(int moves) const {
  const float laps = (travelled_ + kAttractorSpeed * moves) / way_length_;
  const float share = laps - static_cast<int>(laps);
  return way_length_ * std::min(share, 1 - share) - 0.5F;
}

void GatherEvaluator::Score(const BeamNode& parent, const PaddedBoard& board,
                            std::span<BeamNode> children) const {
  const int blank = board.blank(), stride = grid().stride();
  const auto across = [&](int index) {
    return headings_[board[index - 1].dx] + headings_[board[index + 1].dx];
  };
  const auto down = [&](int index) {
    return headings_[board[index - stride].dy] + headings_[board[index + stride].dy];
  };
  const int across_blank = across(blank), down_blank = down(blank);
  const auto blank_cost = [&](int index, float attractor) {
    const float gap = cell_costs_[index].along - attractor;
    return cell_costs_[index].standing + static_cast<int>(attraction_ * gap * gap);
  };
  const int blank_before = blank_cost(blank, Attractor(parent.progress));
  const float attractor = Attractor(parent.progress + 1);
  for (BeamNode& child : children) {
    child.progress = parent.progress + 1;
    const int next = child.blank;
    const TileOffset& before = board[next];
    const TileOffset& after = grid().Offset(before.delta + next - blank);
    // The tile is no neighbour of itself.
    const bool is_vertical = after.dx == before.dx;
    const int lanes_after =
        headings_[after.dx] * (across_blank - !is_vertical * headings_[before.dx]) +
        headings_[after.dy] * (down_blank - is_vertical * headings_[before.dy]);
    const int lanes_before =
        headings_[before.dx] * across(next) + headings_[before.dy] * down(next);
    child.score += costs_[after.dx] + costs_[after.dy] - costs_[before.dx] - costs_[before.dy] +
                   lanes_before - lanes_after + blank_cost(next, attractor) - blank_before +
                   cell_costs_[next].entering;
  }
}

}  // namespace puzzle::anytime
