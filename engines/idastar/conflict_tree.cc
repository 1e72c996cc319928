#include "engines/idastar/conflict_tree.h"

#include <bit>

#include "engines/idastar/pass.h"
#include "engines/puzzle/distance.h"

namespace puzzle {
namespace {

constexpr uint64_t kNodesPerPoll = 4096;

unsigned Bit(Move move) { return 1u << static_cast<int>(move); }

unsigned MovesAfter(const ConflictBoard& board, const Moves& path) {
  return board.LegalMoves() & ~(path.empty() ? 0 : Bit(Opposite(path.back())));
}

// A move on the current path, and its siblings that are yet to be tried.
struct Frame {
  ConflictBoard::Change change;
  uint8_t untried;
};

Moves Join(Moves path, std::span<const Frame> frames) {
  for (const Frame& frame : frames) path.push_back(frame.change.move);
  return path;
}

}  // namespace

ConflictBoard::ConflictBoard(const Position& position)
    : position_(position), blank_(position.FindBlank()), estimate_(ManhattanDistance(position)) {
  const Size size = position.size;
  places_.reserve(size.cells());
  for (int row = 0; row < size.height; ++row) {
    conflicts_.push_back(RowConflicts(position, row));
    for (int column = 0; column < size.width; ++column) {
      const unsigned moves = (row > 0 ? Bit(Move::kUp) : 0) | (column > 0 ? Bit(Move::kLeft) : 0) |
                             (column + 1 < size.width ? Bit(Move::kRight) : 0) |
                             (row + 1 < size.height ? Bit(Move::kDown) : 0);
      places_.push_back(
          {static_cast<uint8_t>(row), static_cast<uint8_t>(column), static_cast<uint8_t>(moves)});
    }
  }
  for (int column = 0; column < size.width; ++column) {
    conflicts_.push_back(ColumnConflicts(position, column));
  }
  for (const int conflicts : conflicts_) estimate_ += 2 * conflicts;
}

ConflictBoard::Change ConflictBoard::Slide(Move move) {
  const int cell = blank_ + position_.size.Step(move);
  const bool vertical = IsVertical(move);
  const auto line_of = [&](int c) -> int { return vertical ? places_[c].row : places_[c].column; };
  const int home = line_of(position_.cells[cell]);
  const int from = line_of(cell);
  const int to = line_of(blank_);
  SwapBlank(cell);

  Change change{move, static_cast<int8_t>(std::abs(to - home) - std::abs(from - home))};
  // The order within a line changes only when a tile enters or leaves it, and matters only if the
  // tile's home is there.
  if (home == from || home == to) {
    change.line = vertical ? home : position_.size.height + home;
    const int now = vertical ? RowConflicts(position_, home) : ColumnConflicts(position_, home);
    change.conflicts = static_cast<int8_t>(now - conflicts_[change.line]);
    change.estimate += 2 * change.conflicts;
    conflicts_[change.line] = now;
  }
  estimate_ += change.estimate;
  return change;
}

void ConflictBoard::Undo(Change change) {
  SwapBlank(blank_ - position_.size.Step(change.move));
  conflicts_[change.line] -= change.conflicts;
  estimate_ -= change.estimate;
}

void ConflictBoard::SwapBlank(int cell) {
  std::swap(position_.cells[blank_], position_.cells[cell]);
  blank_ = cell;
}

ConflictBoard ConflictTree::Follow(const Moves& path) const {
  ConflictBoard board = root_;
  for (const Move move : path) board.Slide(move);
  return board;
}

std::vector<Subtree> ConflictTree::Children(const Moves& path) const {
  ConflictBoard board = Follow(path);
  std::vector<Subtree> children;
  for (const Move move : kMoves) {
    if ((MovesAfter(board, path) & Bit(move)) == 0) continue;
    const ConflictBoard::Change change = board.Slide(move);
    children.push_back({path, board.estimate()});
    children.back().path.push_back(move);
    board.Undo(change);
  }
  return children;
}

// A loop, not a recursion: on a big board a path can be too long for the thread's stack.
void ConflictTree::Search(const Moves& path, Pass& pass) const {
  Limit limit = pass.limit();
  Reservation memory(pass.host());
  ConflictBoard board = Follow(path);
  std::vector<Frame> frames;
  uint64_t nodes = 0;
  uint64_t gambles = 0;
  for (unsigned untried = MovesAfter(board, path); untried != 0 || !frames.empty();) {
    if (untried == 0) {
      board.Undo(frames.back().change);
      untried = frames.back().untried;
      frames.pop_back();
      continue;
    }
    const Move move = static_cast<Move>(std::countr_zero(untried));
    untried &= untried - 1;
    const ConflictBoard::Change change = board.Slide(move);
    const int depth = static_cast<int>(path.size() + frames.size()) + 1;
    if (board.estimate() > limit.MaxEstimate(depth)) {
      board.Undo(change);
    } else {
      gambles += depth + board.estimate() > limit.exhaustive ? 1 : 0;
      frames.push_back({change, static_cast<uint8_t>(untried)});
      untried = board.LegalMoves() & ~Bit(Opposite(move));
    }
    const bool solved = board.estimate() == 0;
    if (solved) {
      pass.host().ReportSolution(Join(path, frames));
      untried = 0;
    }
    if (++nodes == kNodesPerPoll || solved) {
      if (!pass.Poll(std::exchange(nodes, 0), std::exchange(gambles, 0))) return;
      limit = pass.limit();
      memory.Resize(2 * sizeof(Frame) * (frames.capacity() + kNodesPerPoll));
    }
  }
  pass.Poll(nodes, gambles);
}

}  // namespace puzzle
