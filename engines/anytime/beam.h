// Beam search: a breadth-first search that keeps only the best boards of each depth.
//
// No board is copied. A level lists its nodes in the order of the tree, so one PaddedBoard visits
// them all by undoing and making a few moves between neighbours. A node holds only its last moves,
// and shares older ones with its relatives. So a node costs the same on any board and at any depth.
#pragma once

#include <atomic>
#include <climits>
#include <deque>

#include "engines/anytime/evaluator.h"

namespace puzzle::anytime {

// It is not thread-safe. With one thread it is deterministic, and may run in a task of the host.
// It throws std::bad_alloc when the host refuses memory that it cannot do without.
class Beam {
 public:
  // On a large board, nodes that have just made the same moves in the same place differ only far
  // from the blank, and would fill the beam with one future. Merging keeps only the best of them.
  enum class Merging { kOff, kOn };

  // `threads` is 1 or the host's number. `evaluator` must outlive the beam. If memory is short, the
  // beam is narrower than `max_width`.
  Beam(Host host, const Evaluator& evaluator, int max_width, int threads,
       Merging merging = Merging::kOff);

  // Returns the bytes that a beam's levels and its hash tables take.
  static size_t Bytes(int max_width, Merging merging);

  // Makes `position` the only node.
  void Start(const Position& position);

  // Replaces the level with the children of about its best `width` nodes. It drops children that
  // were seen lately, or cannot be solved in under `bound` moves from the start. If that leaves
  // none or the host says stop, it returns false and keeps the level; only Start can go on from
  // there.
  bool Advance(int width, int bound = INT_MAX);

  int max_width() const { return max_width_; }
  int depth() const { return depth_; }
  std::span<const BeamNode> level() const { return {level_, count_}; }
  // Returns a solved node if the level has one, or else the one with the least score.
  const BeamNode& best() const { return best_; }
  // `node` must be in the level.
  BudgetVector<Move> MovesTo(const BeamNode& node) const;
  // Returns whether the width has forced it to drop any node since the start.
  bool truncated() const { return truncated_; }

 private:
  // Holds one thread's scratch space.
  struct Worker {
    PaddedBoard board;
    BudgetVector<BeamNode> children;
    std::deque<PathBlock, BudgetAllocator<PathBlock>> blocks;
    // These three identify the node that `board` holds.
    PackedMoves recent = 0;
    const PathBlock* older = nullptr;
    int depth = 0;
    BeamNode best{};
    uint64_t unreported_nodes = 0;
  };
  // Selects every node that scores under `all_below`, and a share of the others under `some_below`.
  struct Selection {
    int all_below = INT_MAX, some_below = INT_MAX, share = 0;
  };

  Selection Select(int width) const;
  void Undo(PaddedBoard& board, PackedMoves moves, int count) const;
  void Redo(PaddedBoard& board, PackedMoves moves, int count) const;
  void SeekBlock(Worker& worker, const PathBlock* target) const;
  void Seek(Worker& worker, const BeamNode& node) const;
  void ExpandChunk(size_t chunk, const Selection& selection, int bound, Worker& worker);
  void Keep(std::span<BeamNode> children, int bound, Worker& worker);
  void Merge(int width);

  const Host host_;
  const Evaluator& evaluator_;
  BudgetVector<Worker> workers_;
  const int max_width_;
  ZeroedArray<BeamNode> nodes_;  // `level_` and `next_` each point to one half.
  ZeroedArray<uint32_t> seen_;   // The high bits of a hash choose a slot, which stores lower bits.
  BudgetVector<uint64_t> merge_slots_;  // It is empty if merging is off.
  BeamNode *level_, *next_;
  size_t count_ = 0;
  std::atomic<size_t> next_count_ = 0;
  std::atomic<bool> stopped_ = false;
  BeamNode best_{};
  int depth_ = 0;
  uint64_t starts_ = 0;
  bool truncated_ = false;
};

}  // namespace puzzle::anytime
