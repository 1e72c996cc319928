#include "engines/idastar/conflict_tree.h"

#include <bit>

#include "engines/idastar/pass.h"

namespace puzzle {
namespace {

constexpr uint64_t kNodesPerPoll = 4096;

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
    children.push_back({path, board.distance()});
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
    if (board.distance() > limit.MaxEstimate(depth)) {
      board.Undo(change);
    } else {
      gambles += depth + board.distance() > limit.exhaustive ? 1 : 0;
      frames.push_back({change, static_cast<uint8_t>(untried)});
      untried = board.LegalMoves() & ~Bit(Opposite(move));
    }
    const bool solved = board.distance() == 0;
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
