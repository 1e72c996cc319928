#include "engines/idastar/conflict_tree.h"

#include <bit>

namespace puzzle::idastar {
namespace {

constexpr uint64_t kNodesPerPoll = 4096;  // They take from 0.1 ms to about 1 ms, on 100x100.

unsigned MovesAfter(const ConflictBoard& board, const Moves& path) {
  return board.LegalMoves() & ~(path.empty() ? 0 : Bit(Opposite(path.back())));
}

// A frame holds a move on the current path, and its siblings that are yet to be tried.
struct Frame {
  ConflictBoard::Change change;
  uint8_t untried;
};

Moves Join(Moves path, std::span<const Frame> frames) {
  for (const Frame& frame : frames) path.push_back(frame.change.move);
  return path;
}

}  // namespace

size_t ConflictTree::Bytes(Size size, size_t depth) {
  constexpr size_t kBoardBytesPerCell = 6;
  // A vector that doubles holds its old and its new block for a moment.
  return kBoardBytesPerCell * size.cells() + 3 * sizeof(Frame) * (depth + kNodesPerPoll);
}

// Returns nothing if the iteration is stopped on the way.
std::optional<ConflictBoard> ConflictTree::Follow(const Moves& path, Iteration& iteration) const {
  ConflictBoard board = root_;
  for (size_t i = 0; i < path.size(); ++i) {
    if ((i + 1) % kNodesPerPoll == 0 && !iteration.Poll()) return std::nullopt;
    board.Slide(path[i]);
  }
  return board;
}

std::vector<Subtree> ConflictTree::Children(const Moves& path, Iteration& iteration) const {
  std::optional<ConflictBoard> board = Follow(path, iteration);
  std::vector<Subtree> children;
  for (const Move move : kMoves) {
    if (!board || (MovesAfter(*board, path) & Bit(move)) == 0) continue;
    const ConflictBoard::Change change = board->Slide(move);
    children.push_back(ChildOf(path, move, board->distance()));
    board->Undo(change);
  }
  return children;
}

// This is a loop, not a recursion, because on a big board a path can overflow the thread's stack.
void ConflictTree::Explore(const Moves& path, Iteration& iteration) const {
  Cutoff cutoff = iteration.cutoff();
  Reservation memory(iteration.host(), Bytes(size_, 0));
  std::optional<ConflictBoard> start = Follow(path, iteration);
  if (!start) return;
  ConflictBoard& board = *start;
  std::vector<Frame> frames;
  uint64_t nodes = 0;
  uint64_t speculative_nodes = 0;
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
    if (board.distance() > cutoff.MaxHeuristic(depth)) {
      board.Undo(change);
    } else {
      speculative_nodes += depth + board.distance() > cutoff.threshold ? 1 : 0;
      frames.push_back({change, static_cast<uint8_t>(untried)});
      untried = board.LegalMoves() & ~Bit(Opposite(move));
    }
    const bool solved = board.distance() == 0;
    if (solved) {
      iteration.host().ReportSolution(Join(path, frames));
      untried = 0;
    }
    if (++nodes == kNodesPerPoll || solved) {
      if (!iteration.Poll(std::exchange(nodes, 0), std::exchange(speculative_nodes, 0))) return;
      cutoff = iteration.cutoff();
      memory.Resize(Bytes(size_, frames.capacity()));
    }
  }
  iteration.Poll(nodes, speculative_nodes);
}

}  // namespace puzzle::idastar
