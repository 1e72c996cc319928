#include "engines/anytime/evaluator.h"

#include <bit>
#include <random>

#include "engines/puzzle/distance.h"

namespace puzzle::anytime {

const Network& TrainedNetwork(Metric metric) {
  static constexpr Network kForTiles = {{
#include "engines/anytime/weights.inc"
  }};
  static constexpr Network kForSlides = {{
#include "engines/anytime/slide_weights.inc"
  }};
  return metric == Metric::kSlides ? kForSlides : kForTiles;
}

Evaluator::Evaluator(Host host, Size size, int turn_cost, const std::function<int(int, int)>& cost)
    : grid_(host, size),
      turn_cost_(turn_cost),
      costs_(2 * grid_.max_delta() + 1, host),
      cells_(grid_.indices(), host) {
  for (int delta = -grid_.max_delta(); delta <= grid_.max_delta(); ++delta) {
    const TileOffset& tile = grid_.Offset(delta);
    costs_[delta + grid_.max_delta()] = cost(std::abs(tile.dx), std::abs(tile.dy));
  }
  std::mt19937_64 random;
  for (int cell = 0; cell < size.cells(); ++cell) {
    cells_[grid_.Index(cell)] = {random(), random(), size.LegalMoves(cell)};
  }
  host.Poll();
}

BeamNode Evaluator::Root(const Position& position) const {
  return {.distance = ManhattanDistance(position),
          .next_moves = position.size.LegalMoves(position.FindBlank())};
}

BeamNode* Evaluator::Expand(const BeamNode& parent, const PaddedBoard& board,
                            BeamNode* children) const {
  constexpr uint64_t kTurnKey = 0xd1b54a32d192ed03;  // Any odd number with well-mixed bits.
  const int blank = board.blank();
  BeamNode* child = children;
  for (uint32_t moves = parent.next_moves; moves != 0; moves &= moves - 1, ++child) {
    const Move move = static_cast<Move>(std::countr_zero(moves));
    const int next = blank + grid_.Step(move);
    const TileOffset& before = board[next];
    const TileOffset& after = grid_.Offset(before.delta + grid_.Step(move));
    child->recent = parent.recent << 2 | static_cast<int>(move);
    child->older = parent.older;
    child->hash = parent.hash + cells_[next + before.delta].home_key *
                                    (cells_[blank].place_key - cells_[next].place_key);
    child->score = parent.score + Cost(after) - Cost(before);
    // Where turns cost, the way to a board matters. So it is another node after more turns.
    const int turn = move == MoveAt(parent.recent, 0) ? 0 : turn_cost_;
    child->score += turn;
    child->hash += turn * kTurnKey;
    child->distance = parent.distance + after.distance - before.distance;
    child->next_moves = cells_[next].legal_moves & ~Bit(Opposite(move));
  }
  Score(parent, board, {children, child});
  return child;
}

NetworkEvaluator::NetworkEvaluator(Host host, Size size, Metric metric, const Network& network,
                                   int convexity)
    : Evaluator(host, size, metric == Metric::kSlides ? Network::kOneSlide : 0,
                [&](int x, int y) {
                  return network.weights[Network::Length(x, y)] +
                         network.weights[Network::kSlope] * Network::Excess(x, y) +
                         convexity * (x * x + y * y);
                }),
      network_(network) {}

void NetworkEvaluator::Score(const BeamNode& /*parent*/, const PaddedBoard& board,
                             std::span<BeamNode> children) const {
  const int weight = network_.weights[Network::kConflict];
  for (BeamNode& child : children) {
    const Move move = MoveAt(child.recent, 0);
    const int next = board.blank() + grid().Step(move);
    const TileOffset& before = board[next];
    const TileOffset& after = grid().Offset(before.delta + grid().Step(move));
    // The linear conflicts change only when a tile leaves or enters its home row or column.
    const bool in_row = IsVertical(move);
    if ((in_row ? before.dy : before.dx) == 0) {
      child.score -= weight * board.Conflicts(next, before, in_row);
    } else if ((in_row ? after.dy : after.dx) == 0) {
      child.score += weight * board.Conflicts(board.blank(), after, in_row);
    }
  }
  ScorePatches(board, children);
}

}  // namespace puzzle::anytime
