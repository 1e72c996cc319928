// An automaton that reads a search's moves, and says which may come next: none that leaves the
// board, and none that ends a duplicate string (see duplicates.h).
#pragma once

#include <cstdint>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

// Reads a table that is an array of states. A state has bit m set if move m may come next. Above
// kMoveBits it has the index of its row, which holds the four states that the moves lead to. The
// table starts with the initial state for each cell of the blank.
class Automaton {
 public:
  using State = uint32_t;
  static constexpr int kMoveBits = 4;
  static constexpr State kMoveMask = (1 << kMoveBits) - 1;

  // Returns the length of a table that is made from about this many strings from each cell.
  static size_t Words(Size size, size_t strings_per_cell);
  // Writes the table into that many zeroed words. Throws std::bad_alloc.
  static void Fill(Size size, size_t strings_per_cell, Host host, uint32_t* words);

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

}  // namespace puzzle::patterns
