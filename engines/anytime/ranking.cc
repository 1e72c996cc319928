#include "engines/anytime/ranking.h"

#include <bit>
#include <random>

#include "engines/anytime/windows.h"
#include "engines/puzzle/distance.h"

namespace puzzle {
namespace {

// Only a tile that enters or leaves its home row or column changes who is reversed with whom.
int ReversalChange(const Layout& layout, const Field& field, Move move) {
  const int next = field.blank() + layout.Step(move);
  const Occupant& before = field[next];
  const Occupant& after = layout.TileWith(before.offset + layout.Step(move));
  const bool in_row = IsVertical(move);
  if ((in_row ? before.dy : before.dx) == 0) return -field.Reversals(next, before, in_row);
  if ((in_row ? after.dy : after.dx) == 0) return field.Reversals(field.blank(), after, in_row);
  return 0;
}

}  // namespace

Ranking::Ranking(Size size, const std::function<int(int, int)>& cost)
    : layout_(size), spots_(layout_.spots()) {
  for (int offset = -layout_.max_offset(); offset <= layout_.max_offset(); ++offset) {
    const Occupant& tile = layout_.TileWith(offset);
    costs_.push_back(cost(std::abs(tile.dx), std::abs(tile.dy)));
  }
  std::mt19937_64 random;
  for (int cell = 0; cell < size.cells(); ++cell) {
    Spot& spot = spots_[layout_.Spot(cell)] = {random(), random(), 0};
    for (const Move move : kMoves) {
      if (size.Neighbor(cell, move) >= 0) spot.exits |= 1 << static_cast<int>(move);
    }
  }
}

Node Ranking::Root(const Position& position) const {
  return {.distance = ManhattanDistance(position),
          .exits = spots_[layout_.Spot(position.FindBlank())].exits};
}

Node* Ranking::Expand(const Node& parent, const Field& field, Node* children) const {
  const int blank = field.blank();
  Node* child = children;
  for (uint32_t exits = parent.exits; exits != 0; exits &= exits - 1, ++child) {
    const int bit = std::countr_zero(exits);
    const Move move = static_cast<Move>(bit);
    const int next = blank + layout_.Step(move);
    const Occupant& before = field[next];
    const Occupant& after = layout_.TileWith(before.offset + layout_.Step(move));
    child->path = parent.path << 2 | bit;
    child->link = parent.link;
    child->hash = parent.hash + spots_[next + before.offset].as_home *
                                    (spots_[blank].as_place - spots_[next].as_place);
    child->score = parent.score + Cost(after) - Cost(before);
    child->distance = parent.distance + after.distance - before.distance;
    child->exits = spots_[next].exits & ~(1 << static_cast<int>(Opposite(move)));
  }
  Score(parent, field, {children, child});
  return child;
}

NetworkRanking::NetworkRanking(Size size, const Network& network, int convexity)
    : Ranking(size,
              [&](int x, int y) {
                return network.weights[Network::Length(x, y)] +
                       network.weights[Network::kSlope] * Network::Excess(x, y) +
                       convexity * (x * x + y * y);
              }),
      network_(network) {}

void NetworkRanking::Score(const Node& /*parent*/, const Field& field,
                           std::span<Node> children) const {
  for (Node& child : children) {
    child.score += network_.weights[Network::kReversal] *
                   ReversalChange(layout(), field, MoveAt(child.path, 0));
  }
  ScoreWindows(network_, layout(), field, children);
}

}  // namespace puzzle
