#include "engines/anytime/evaluator.h"

#include <bit>
#include <random>

#include "engines/puzzle/distance.h"

namespace puzzle::anytime {

const Network& GeneralNetwork(Metric metric) {
  static constexpr Network kForTiles = {
#include "engines/anytime/weights.inc"
  };
  static constexpr Network kForSlides = {
#include "engines/anytime/slide_weights.inc"
  };
  return metric == Metric::kSlides ? kForSlides : kForTiles;
}

const Network& NetworkFor(Size size, Metric metric) {
  static constexpr Network kForMidsize = {
#include "engines/anytime/midsize_weights.inc"
  };
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  return metric == Metric::kTiles && shorter >= 5 && longer <= 8 ? kForMidsize
                                                                 : GeneralNetwork(metric);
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
  const auto blank = static_cast<uint16_t>(grid_.Index(position.FindBlank()));
  return {.distance = ManhattanDistance(position),
          .blank = blank,
          .next_moves = cells_[blank].legal_moves};
}

void Evaluator::Confine(Size board, const Rectangle& area) {
  for (int local = 0; local < area.size.cells(); ++local) {
    cells_[grid_.Index(area.Cell(board, local))].legal_moves = area.size.LegalMoves(local);
  }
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
    child->blank = next;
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

NetworkEvaluator::NetworkEvaluator(Host host, Size size, Metric metric, const Network& network)
    : Evaluator(host, size, metric == Metric::kSlides ? Network::kOneSlide : 0,
                [&](int x, int y) {
                  return network.linear[Network::Length(x, y)] +
                         network.linear[Network::kSlope] * Network::Excess(x, y);
                }),
      network_(network) {}

void NetworkEvaluator::Score(const BeamNode& /*parent*/, const PaddedBoard& board,
                             std::span<BeamNode> children) const {
  const int weight = network_.linear[Network::kConflict];
  for (BeamNode& child : children) {
    const Move move = MoveAt(child.recent, 0);
    const int next = child.blank;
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
