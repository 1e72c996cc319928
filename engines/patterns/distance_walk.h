// Recovers a whole distance from a table that keeps one bit of each, by walking down to the goal.
#pragma once

#include <cstdint>
#include <span>

#include "engines/patterns/pattern_table.h"

namespace puzzle::patterns {

// Walks one pattern home. It reads one entry in each step, so that several walks can wait for
// memory together. It is not thread-safe. What the table points to must outlive it.
class DistanceWalk {
 public:
  // The tiles must be able to get home, as they can on any solvable board.
  DistanceWalk(const PatternTable& table, const Placement& placement, int blank);

  bool done() const { return done_; }
  // Returns the moves made so far, which are the pattern's distance once the walk is done.
  int moves() const { return moves_; }
  // Returns the cell that the last tile to move has left.
  int blank() const { return blank_; }

  // Reads one entry, and returns whether that made a move. Must not be called when done. Throws
  // std::runtime_error if the table is not one of distances.
  bool Step();

 private:
  void ListMoves();
  void ProposeMove();
  void Fetch(const Placement& placement, int blank);

  PatternTable table_;
  Placement placement_;
  int blank_;
  int moves_ = 0;
  bool done_ = false;
  int residue_ = -1;  // This is the distance left, modulo 4, or -1 before the first read.

  CellSet region_ = 0;    // The blank can reach these cells for free.
  uint32_t untried_ = 0;  // Bit t says that tile t can move toward its home, and 8 + t away.
  int tile_ = 0;          // This tile's moves are being tried.
  CellSet targets_ = 0;   // It has yet to be tried in these cells.
  Placement proposal_;
  uint32_t entry_ = 0;  // The next step reads this entry.
};

// Steps each walk in turn until all are done.
void FinishWalks(std::span<DistanceWalk> walks);

}  // namespace puzzle::patterns
