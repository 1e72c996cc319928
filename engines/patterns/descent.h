// Recovers a whole distance from a table that keeps one bit of each, by walking down to the goal.
#pragma once

#include <cstdint>
#include <span>

#include "engines/patterns/pattern_table.h"

namespace puzzle {

// The walk of one pattern. It goes a read at a time, so that several can wait for memory together.
// Not thread-safe. The table and the pattern must outlive it.
class Descent {
 public:
  Descent() = default;
  // The tiles must be able to get home, as they can on any solvable board.
  Descent(const PatternTable& table, const Pattern& pattern, const Placement& placement, int blank);

  bool done() const { return done_; }
  // The moves made so far. When done, the pattern's distance.
  int moves() const { return moves_; }
  // The cell that the last tile to move has left.
  int blank() const { return blank_; }

  // Reads one entry, and returns whether that made a move. Must not be called when done. Throws
  // std::runtime_error if the table is not one of distances.
  bool Step();

 private:
  void ListMoves();
  void ProposeMove();
  void Fetch(const Placement& placement, int blank);

  const PatternTable* table_ = nullptr;
  const Pattern* pattern_ = nullptr;
  Placement placement_;
  int blank_ = 0;
  int moves_ = 0;
  bool done_ = true;
  int residue_ = -1;  // The distance left, modulo 4; -1 until the first read.

  CellSet region_ = 0;
  uint32_t untried_ = 0;  // Bit t: tile t can move toward its home. Bit 8 + t: it can move away.
  int tile_ = 0;          // The one being tried,
  CellSet targets_ = 0;   // and where it has yet to be tried.
  Placement proposal_;
  uint32_t entry_ = 0;  // What the next step reads.
};

// Steps each in turn until all are done.
void FinishDescents(std::span<Descent> descents);

}  // namespace puzzle
