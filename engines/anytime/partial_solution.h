// A position and the moves that led to it, which the stages of a solver extend in turn.
#pragma once

#include "engines/api/memory.h"
#include "engines/puzzle/metric.h"
#include "engines/puzzle/position.h"

namespace puzzle::anytime {

// Returns a length that the constructive solver stays below, unless no reply could hold its moves.
// A tile takes at most 6 moves for each step along the longer side and 2 for each along the other,
// counting the blank's way to it. The sides shrink as lines are solved, which saves a third.
inline size_t MaxFirstLength(Size size) {
  return std::min<size_t>(size.cells() * (4 * size.width + 2 * size.height + 30), kMaxMoves);
}

class PartialSolution {
 public:
  PartialSolution(Host host, Position start, Metric metric = Metric::kTiles)
      : position_(std::move(start)), metric_(metric), where_(size().cells(), host), moves_(host) {
    for (int cell = 0; cell < size().cells(); ++cell) where_[position_.cells[cell]] = cell;
    moves_.reserve(MaxFirstLength(size()));  // Growing would copy megabytes between two polls.
  }

  const Position& position() const { return position_; }
  Metric metric() const { return metric_; }
  Size size() const { return position_.size; }
  int Where(int piece) const { return where_[piece]; }
  int blank() const { return Where(position_.blank_home); }
  size_t length() const { return moves_.size(); }
  BudgetVector<Move> TakeMoves() { return std::move(moves_); }

  // The move must be legal. If it undoes the last move, both are left out.
  void Slide(Move move) {
    const int from = blank();
    const int to = from + size().Step(move);
    std::swap(where_[position_.cells[from]], where_[position_.cells[to]]);
    std::swap(position_.cells[from], position_.cells[to]);
    const bool undoes = !moves_.empty() && moves_.back() == Opposite(move);
    undoes ? moves_.pop_back() : moves_.push_back(move);
  }

  // Makes two tiles trade homes, which changes the position's parity.
  void SwapHomes(int piece, int other) {
    std::swap(position_.cells[where_[piece]], position_.cells[where_[other]]);
    std::swap(where_[piece], where_[other]);
  }

  void SlideAll(const auto& moves) {
    for (const Move move : moves) Slide(move);
  }

 private:
  Position position_;
  Metric metric_;  // The stages keep the solution short in this.
  BudgetVector<uint16_t> where_;
  BudgetVector<Move> moves_;
};

}  // namespace puzzle::anytime
