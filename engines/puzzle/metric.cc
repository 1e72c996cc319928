#include "engines/puzzle/metric.h"

#include <algorithm>

namespace puzzle {

std::optional<Metric> FindMetric(std::string_view name) {
  if (name == kMetricNames[0] || name == "stm") return Metric::kTiles;
  if (name == kMetricNames[1] || name == "mtm") return Metric::kSlides;
  return std::nullopt;
}

int Length(Metric metric, std::span<const Move> moves) {
  int length = static_cast<int>(moves.size());
  if (metric == Metric::kTiles) return length;
  for (size_t i = 1; i < moves.size(); ++i) length -= moves[i] == moves[i - 1];
  return length;
}

std::vector<Push> Pushes(Metric metric, std::span<const Move> moves) {
  std::vector<Push> pushes;
  pushes.reserve(Length(metric, moves));
  for (const Move move : moves) {
    if (!pushes.empty() && Continues(metric, pushes.back().move, move)) {
      ++pushes.back().tiles;
    } else {
      pushes.push_back({move});
    }
  }
  return pushes;
}

int DetourCost(Metric metric, Push first, Push push) {
  if (push == first) return -1;
  return metric == Metric::kSlides && IsVertical(push.move) == IsVertical(first.move) ? 0 : 1;
}

int LeastLength(Metric metric, Size size, AxisMoves moves) {
  if (metric == Metric::kTiles) return moves.horizontal + moves.vertical;
  const auto slides = [](int tiles, int side) {
    return tiles == 0 ? 0 : (tiles - 1) / std::max(side - 1, 1) + 1;
  };
  const int horizontal = slides(moves.horizontal, size.width);
  const int vertical = slides(moves.vertical, size.height);
  // The slides of a shortest solution alternate between the axes.
  return std::max(horizontal + vertical, 2 * std::max(horizontal, vertical) - 1);
}

}  // namespace puzzle
