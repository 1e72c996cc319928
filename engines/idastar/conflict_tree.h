// The tree of moves on a board of any size, with the linear-conflict distance as its heuristic.
#pragma once

#include <optional>

#include "engines/idastar/iteration.h"
#include "engines/puzzle/conflict_board.h"

namespace puzzle::idastar {

// It leaves out only moves that undo the one before.
class ConflictTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 30e-9;  // This is a rough timing on small boards.
  static constexpr size_t kUsualDepth = 8192;       // Only a path across a huge board is longer.

  // Returns what one thread reserves: a copy of the board, and a stack of `depth` moves.
  static size_t Bytes(Size size, size_t depth);

  explicit ConflictTree(const Position& position) : size_(position.size), root_(position) {}

  int Heuristic() const override { return root_.distance(); }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path, Iteration& iteration) const override;
  void Explore(const Moves& path, Iteration& iteration) const override;

 private:
  std::optional<ConflictBoard> Follow(const Moves& path, Iteration& iteration) const;

  Size size_;
  ConflictBoard root_;
};

}  // namespace puzzle::idastar
