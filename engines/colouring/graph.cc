#include "engines/colouring/graph.h"

#include <bit>

namespace puzzle::colouring {
namespace {

// The `count` cells from `first` on that are `stride` apart.
CellSet Run(int first, int stride, int count) {
  CellSet cells = 0;
  for (int i = 0; i < count; ++i) cells |= Only(first + i * stride);
  return cells;
}

uint32_t PlaceOf(const Graph::Side& side, int cell) {
  for (int place = 0; place < side.places; ++place) {
    if (side.cells[place] & Only(cell)) return place;
  }
  return kNoPlace;
}

void Paint(Node& node, int cell, Colour colour) {
  for (int plane = 0; plane < kMaxPlanes; ++plane)
    node.planes[plane] |= CellSet{colour >> plane & 1u} << cell;
}

}  // namespace

Graph::Graph(const Colouring& colouring)
    : colouring_(colouring),
      planes_(std::max<int>(kMinPlanes, std::bit_width(colouring.colours - 1u))) {
  for (const int side : {0, 1})
    colouring.metric == Metric::kSlides ? AddLines(side) : AddCells(side);
  for (int cell = 0; cell < colouring.size.cells(); ++cell) {
    if (colouring.goal[cell] == Colouring::kOpen) continue;
    needed_ |= Only(cell);
    Paint(goal_, cell, colouring.goal[cell]);
  }
}

// A step takes the blank along its line to a crossing one, and then to the first cell of that.
void Graph::AddLines(int index) {
  const Size size = colouring_.size;
  const int along = index == 0 ? 1 : size.width;
  const int across = index == 0 ? size.width : 1;
  const int length = index == 0 ? size.width : size.height;
  Side& side = sides_[index];
  side.places = size.cells() / length;
  side.steps.assign(length, {.lowering = along, .raising = across});
  for (int line = 0; line < side.places; ++line) {
    side.cells[line] = Run(line * across, along, length);
    side.blank[line] = Only(line * across);
    for (int crossing = 0; crossing < length; ++crossing) {
      Step& step = side.steps[crossing];
      step.lowered[line] = Run(line * across + along, along, crossing);
      step.raised[line] = Run(crossing * along, across, line);
      step.target[line] = crossing;
    }
  }
}

void Graph::AddCells(int index) {
  const Size size = colouring_.size;
  const int home = std::countr_zero(colouring_.blank_homes);
  Side& side = sides_[index];
  side.steps.resize(kMoves.size());
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (size.Distance(home, cell) % 2 != index) continue;
    const int place = side.places++;
    side.cells[place] = side.blank[place] = Only(cell);
    for (const Move move : kMoves) {
      Step& step = side.steps[static_cast<int>(move)];
      step.lowering = step.raising = std::abs(size.Step(move));
      const int next = size.Neighbor(cell, move);
      // Of the cells 2n and 2n + 1, one is on each side.
      step.target[place] = next < 0 ? kNoPlace : next / 2;
      if (next >= 0) (next > cell ? step.lowered : step.raised)[place] = Only(next);
    }
  }
}

std::optional<Node> Graph::NodeOf(const ColourMap& cells, int side) const {
  const int blank = std::ranges::find(cells, 0) - cells.begin();
  Node node{PlaceOf(sides_[side], blank), PlaceOf(sides_[1 - side], blank)};
  if (node.place == kNoPlace) return std::nullopt;
  // The tiles of the line that come before the blank each move up by one.
  const CellSet before = sides_[side].cells[node.place] & (Only(blank) - 1);
  const int along = side == 0 ? 1 : colouring_.size.width;
  for (int cell = 0; cell < colouring_.size.cells(); ++cell) {
    Paint(node, (before & Only(cell)) != 0 ? cell + along : cell, cells[cell]);
  }
  return node;
}

std::optional<int> Graph::FindGoal(const Node& node) const {
  const CellSet line = sides_[0].cells[node.place];
  for (CellSet ends = line & colouring_.blank_homes; ends != 0; ends &= ends - 1) {
    const CellSet moved = line & (ends ^ (ends - 1));
    const auto is_solved = [&](CellSet plane, CellSet goal) {
      return (((plane & ~moved) | (plane & moved) >> 1) & needed_) == goal;
    };
    if (std::ranges::equal(node.planes, goal_.planes, is_solved)) return std::countr_zero(ends);
  }
  return std::nullopt;
}

Moves Graph::MovesAlong(int cell, std::span<const uint8_t> places, int end) const {
  const Size size = colouring_.size;
  Moves moves;
  moves.reserve(2 * places.size());
  const auto go_to = [&](int to) {
    const bool is_vertical = std::abs(to - cell) >= size.width;
    const Move forward = is_vertical ? Move::kDown : Move::kRight;
    const Move move = to > cell ? forward : Opposite(forward);
    for (; cell != to; cell += size.Step(move)) moves.push_back(move);
  };
  const auto cells_at = [&](size_t i) {
    return sides_[(places.size() - 1 - i) % 2].cells[places[i]];
  };
  for (size_t i = 1; i < places.size(); ++i) {
    const CellSet crossing = cells_at(i - 1) & cells_at(i);
    go_to(std::countr_zero(crossing != 0 ? crossing : cells_at(i)));
  }
  go_to(end);
  return moves;
}

}  // namespace puzzle::colouring
