// The tree of moves on a board of any size, bounded by Manhattan distance and linear conflicts.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/idastar/tree.h"
#include "engines/puzzle/conflict_board.h"

namespace puzzle {

// It leaves out only moves that undo the one before.
class ConflictTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 30e-9;

  explicit ConflictTree(const Position& position) : root_(position) {}

  int Estimate() const override { return root_.distance(); }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path) const override;
  void Search(const Moves& path, Pass& pass) const override;

 private:
  ConflictBoard Follow(const Moves& path) const;

  ConflictBoard root_;
};

}  // namespace puzzle
