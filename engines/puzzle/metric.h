// What counts as one move. Solutions are stored as moves of single tiles in either metric.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engines/puzzle/grid.h"

namespace puzzle {

enum class Metric : uint8_t {
  kTiles,   // A tile that moves one cell.
  kSlides,  // A push of any number of tiles in a line. A run in one direction counts once.
};

inline constexpr std::array<std::string_view, 2> kMetricNames = {"tiles", "slides"};

// Takes the names above, and the abbreviations stm and mtm.
std::optional<Metric> FindMetric(std::string_view name);

// A run of moves in one direction. A metric's pushes are those that it counts as one.
struct Push {
  Move move;
  uint8_t tiles = 1;

  Moves moves() const { return Moves(tiles, move); }  // NOLINT(modernize-return-braced-init-list)
  Push Reversed() const { return {Opposite(move), tiles}; }

  friend bool operator==(Push, Push) = default;
};

// Whether `move` counts for nothing, because it continues the push that `previous` belongs to.
constexpr bool Continues(Metric metric, Move previous, Move move) {
  return metric == Metric::kSlides && move == previous;
}

int Length(Metric metric, std::span<const Move> moves);

// Divides legal moves into the metric's pushes.
std::vector<Push> Pushes(Metric metric, std::span<const Move> moves);

// Calls `use` with each push that a blank at `cell` allows, in the order of kMoves and then the
// shortest first.
void ForEachPush(Metric metric, Size size, int cell, const auto& use) {
  for (const Move move : kMoves) {
    uint8_t tiles = 0;
    for (int at = size.Neighbor(cell, move); at >= 0; at = size.Neighbor(at, move)) {
      use(Push{move, ++tiles});
      if (!Continues(metric, move, move)) break;
    }
  }
}

// What `push` adds to the length of a solution that begins with `first`, if the player then goes on
// from where `first` ends. Along the same line, one slide leads there.
int DetourCost(Metric metric, Push first, Push push);

// Moves of single tiles, counted by their axis.
struct AxisMoves {
  int horizontal = 0;
  int vertical = 0;
};

// The least length of a solution that makes at least `moves`.
int LeastLength(Metric metric, Size size, AxisMoves moves);

}  // namespace puzzle
