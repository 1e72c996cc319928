// The tree of moves on a board of any size, bounded by Manhattan distance and linear conflicts.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/idastar/tree.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// A position that keeps its LinearConflictDistance up to date. A move costs at most one line's
// length. A plain value.
class ConflictBoard {
 public:
  // What Undo needs to take a move back.
  struct Change {
    Move move;
    int8_t estimate;   // What it added to the estimate,
    int8_t conflicts;  // and to the conflicts of
    uint8_t line;      // this line.
  };

  explicit ConflictBoard(const Position& position);

  int estimate() const { return estimate_; }
  // Bit m is set if move m stays on the board.
  unsigned LegalMoves() const { return places_[blank_].moves; }

  Change Slide(Move move);
  // `change` must be the last that has not been undone.
  void Undo(Change change);

 private:
  struct Place {
    uint8_t row;
    uint8_t column;
    uint8_t moves;
  };

  void SwapBlank(int cell);

  Position position_;
  int blank_;
  int estimate_;
  std::vector<Place> places_;       // Of each cell.
  std::vector<uint8_t> conflicts_;  // Of each row, then of each column.
};

// It leaves out only moves that undo the one before.
class ConflictTree final : public Tree {
 public:
  static constexpr double kSecondsPerNode = 30e-9;

  explicit ConflictTree(const Position& position) : root_(position) {}

  int Estimate() const override { return root_.estimate(); }
  double SecondsPerNode() const override { return kSecondsPerNode; }
  std::vector<Subtree> Children(const Moves& path) const override;
  void Search(const Moves& path, Pass& pass) const override;

 private:
  ConflictBoard Follow(const Moves& path) const;

  ConflictBoard root_;
};

}  // namespace puzzle
