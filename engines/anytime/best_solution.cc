#include "engines/anytime/best_solution.h"

namespace puzzle {
namespace {

// The blank and piece 0 trade names.
Board AsBoard(const Position& position) {
  std::vector<uint32_t> tiles;
  tiles.reserve(position.cells.size());
  for (const int piece : position.cells) {
    tiles.push_back(piece == position.blank_home ? 0 : piece == 0 ? position.blank_home : piece);
  }
  return {position.size, tiles};
}

}  // namespace

BestSolution::BestSolution(Host host, const Position& position, Moves moves)
    : host_(host),
      start_(AsBoard(position)),
      goal_(AsBoard(SolvedPosition(position.size, position.blank_home))),
      moves_(std::move(moves)) {
  Report();
}

Stretch BestSolution::Cut(size_t begin, size_t end, bool backward) const {
  return {begin, end, backward,
          Canonicalize(After(backward ? end : begin), After(backward ? begin : end))};
}

int BestSolution::Bound(const Stretch& stretch) const {
  const int length = static_cast<int>(size());
  return std::min(host_.UpperBound(), length) - length +
         static_cast<int>(stretch.end - stretch.begin);
}

bool BestSolution::Replace(const Stretch& stretch, Moves moves) {
  if (moves.size() >= stretch.end - stretch.begin) return false;
  std::array<Move, 4> turned_back;
  for (const Move move : kMoves)
    turned_back[static_cast<int>(stretch.canonical.symmetry.Apply(move))] = move;
  for (Move& move : moves) move = turned_back[static_cast<int>(move)];
  if (stretch.backward) moves = Reversed(std::move(moves));
  const auto rest = std::ranges::copy(moves, moves_.begin() + stretch.begin).out;
  moves_.erase(rest, moves_.begin() + stretch.end);
  Report();
  return true;
}

Board BestSolution::After(size_t moves) const {
  const bool near_start = moves < size() / 2;
  Board board = near_start ? start_ : goal_;
  board.Replay(near_start ? Moves(moves_.begin(), moves_.begin() + moves)
                          : Reversed(Moves(moves_.begin() + moves, moves_.end())));
  return board;
}

void BestSolution::Report() const {
  if (size() <= kMaxMoves) host_.ReportSolution(moves_);
}

}  // namespace puzzle
