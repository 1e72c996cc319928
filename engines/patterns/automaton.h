// An automaton that reads a search's moves, and says which may come next: none that leaves the
// board, and none that ends a duplicate string (see duplicates.h).
#pragma once

#include <cstdint>

#include "engines/patterns/build_host.h"
#include "engines/patterns/cell_set.h"

namespace puzzle {

// A read-only view of its table, which is an array of states. A state has bit m set if move m may
// come next, and above kMoveBits the index of its row: the four states that the moves lead to. The
// table starts with the state for each cell of the blank before any move.
class Automaton {
 public:
  using State = uint32_t;
  static constexpr int kMoveBits = 4;
  static constexpr State kMoveMask = (1 << kMoveBits) - 1;

  // The length of a table made from about this many strings from each cell.
  static size_t Words(Size size, size_t strings_per_cell);
  // Writes the table into that many zeroed words. Throws std::bad_alloc.
  static void Fill(Size size, size_t strings_per_cell, BuildHost& host, uint32_t* words);

  static State Bit(Move move) { return State{1} << static_cast<int>(move); }
  static bool Allows(State state, Move move) { return (state & Bit(move)) != 0; }

  Automaton() = default;
  // `words` must outlive the automaton.
  explicit Automaton(const uint32_t* words) : words_(words) {}

  const uint32_t* words() const { return words_; }
  State Start(int blank) const { return words_[blank]; }
  // `state` must allow `move`.
  State Next(State state, Move move) const {
    return words_[(state >> kMoveBits) + static_cast<int>(move)];
  }

 private:
  const uint32_t* words_ = nullptr;
};

}  // namespace puzzle
