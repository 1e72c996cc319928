// The graph that is searched, which is bipartite in both metrics.
//
// In tiles, a node is a board, and its two sides are the blank's colours on a chessboard. In
// slides, a node is a line: all the boards that differ only by where the blank is in its row, or in
// its column. The sides are then rows and columns, and a solution visits one line for each slide:
//
//     1 2 3      1 2 3      1 2 0
//     0 4 5      4 5 0      4 5 3     The middle row's line, the board where it crosses the line of
//     7 8 6      7 8 6      7 8 6     the last column, and that line.
//
// A node is therefore a board whose blank is on the first cell of a place: a cell, row or column.
// Side 0 is the one where solutions end. A board is held as bit planes: bit c of plane p is bit p
// of the colour on cell c.
#pragma once

#include <optional>

#include "engines/colouring/colouring.h"

namespace puzzle::colouring {

inline constexpr int kMaxPlaces = 16;  // On one side.
inline constexpr int kMinPlanes = 3, kMaxPlanes = 5;
inline constexpr uint32_t kNoPlace = 0xff;

using ByPlace = std::array<uint32_t, kMaxPlaces>;

// One way to leave a node. First some tiles move to lower cells, and then some to higher ones.
struct Step {
  ByPlace lowered{}, raised{};
  ByPlace target{};               // The place that it leads to, or kNoPlace.
  int lowering = 0, raising = 0;  // How far they move.
};

struct Node {
  uint32_t place = 0;
  uint32_t back = kNoPlace;  // The search does not step to this place, as it came from there.
  std::array<CellSet, kMaxPlanes> planes{};
};

// The node that `step` leads to. Its place is kNoPlace if the step leaves the board.
inline Node Follow(const Step& step, const Node& node) {
  const CellSet lowered = step.lowered[node.place], raised = step.raised[node.place];
  Node child{step.target[node.place], node.place};
  for (int p = 0; p < kMaxPlanes; ++p) {
    const CellSet plane = (node.planes[p] & ~lowered) | (node.planes[p] & lowered) >> step.lowering;
    child.planes[p] = (plane & ~raised) | (plane & raised) << step.raising;
  }
  return child;
}

// It is immutable.
class Graph {
 public:
  struct Side {
    int places = 0;
    ByPlace cells{};  // Of each place.
    ByPlace blank{};  // The first of those.
    std::vector<Step> steps;
  };

  explicit Graph(const Colouring& colouring);

  const Colouring& colouring() const { return colouring_; }
  int planes() const { return planes_; }
  const Side& side(int index) const { return sides_[index]; }
  // How many more moves a solution has than its path has steps.
  int extra_moves() const { return colouring_.metric == Metric::kSlides ? 1 : 0; }

  // The node on `side` that holds the board `cells`. In tiles, only one side has one.
  std::optional<Node> NodeOf(const ColourMap& cells, int side) const;

  // The blank's cell in a solved board that `node` holds, if there is one. It must be on side 0.
  std::optional<int> FindGoal(const Node& node) const;

  // The moves that take the blank from `cell` through `places`, the last on side 0, to `end`.
  Moves MovesAlong(int cell, std::span<const uint8_t> places, int end) const;

 private:
  void AddLines(int side);
  void AddCells(int side);

  Colouring colouring_;
  int planes_;
  std::array<Side, 2> sides_;
  CellSet needed_ = 0;  // The cells that are not open.
  Node goal_;           // Their colours.
};

}  // namespace puzzle::colouring
