// A beam's evaluation functions, which score each child from what its move changes.
#pragma once

#include <functional>

#include "engines/anytime/padded_board.h"
#include "engines/anytime/solving_order.h"
#include "engines/puzzle/metric.h"

namespace puzzle::anytime {

// Holds the last 64 moves in two bits each, with the newest in the lowest bits.
using PackedMoves = unsigned __int128;

// Returns the move that was made `age` moves before the newest.
inline Move MoveAt(PackedMoves moves, int age) {
  return static_cast<Move>(static_cast<int>(moves >> 2 * age) & 3);
}

// Holds 32 older moves. Nodes share these blocks, which form a tree.
struct PathBlock {
  const PathBlock* parent;  // The first block of a path has none.
  uint64_t moves;           // They are packed as in PackedMoves.
};

// Stands for a board in a beam. It stores the moves that lead to the board, and not the tiles.
struct BeamNode {
  PackedMoves recent;
  const PathBlock* older;
  uint64_t hash;
  int32_t score;        // Lower is better. Only differences mean anything.
  int32_t distance;     // This is the Manhattan distance, so 0 means solved.
  int32_t progress;     // Each evaluator gives this its own meaning.
  uint16_t blank;       // This is the blank's index in the PaddedGrid.
  uint16_t next_moves;  // This MoveSet has every legal move but the one that undoes the last.
};

// Scores a board by a cost for each tile's offset, plus what a subclass adds. Const access is
// thread-safe.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  const PaddedGrid& grid() const { return grid_; }

  // Returns the node of `position`, which must have this evaluator's size.
  virtual BeamNode Root(const Position& position) const;

  // Writes the children of `parent`, which `board` must hold, and returns their end.
  BeamNode* Expand(const BeamNode& parent, const PaddedBoard& board, BeamNode* children) const;

 protected:
  // Both sides must be at least 2. `cost` takes an offset's columns and rows, without signs.
  // `turn_cost` is added for each move that does not go the way of the one before.
  Evaluator(Host host, Size size, int turn_cost, const std::function<int(int, int)>& cost);

  // Makes the tile that belongs on the cell `home` count in hashes as that of the cell `other`.
  void ShareHash(int home, int other) {
    cells_[grid_.Index(home)].home_key = cells_[grid_.Index(other)].home_key;
  }
  // Allows only the moves that keep the blank within `area` of the `board`.
  void Confine(Size board, const Rectangle& area);

  // Adds the subclass's terms to each child's score, and sets its progress.
  virtual void Score(const BeamNode& parent, const PaddedBoard& board,
                     std::span<BeamNode> children) const = 0;

 private:
  struct Cell {
    uint64_t home_key, place_key;  // A board's hash is the sum of their products over its tiles.
    MoveSet legal_moves;
  };

  int Cost(const TileOffset& tile) const { return costs_[tile.delta + grid_.max_delta()]; }

  PaddedGrid grid_;
  int turn_cost_;
  BudgetVector<int> costs_;
  BudgetVector<Cell> cells_;
};

// Scores a board by the network's estimate of the moves that it needs.
class NetworkEvaluator : public Evaluator {
 public:
  // `network` must outlive it.
  NetworkEvaluator(Host host, Size size, Metric metric, const Network& network);

 protected:
  void Score(const BeamNode& parent, const PaddedBoard& board,
             std::span<BeamNode> children) const override;

 private:
  // Adds the change in the hidden layers to each child's score. It is defined in patches.cc.
  void ScorePatches(const PaddedBoard& board, std::span<BeamNode> children) const;

  const Network& network_;
};

}  // namespace puzzle::anytime
