// Where the tiles of one pattern are, and the rank of their permutation.
#pragma once

#include <cstdint>

#include "engines/patterns/cell_set.h"

namespace puzzle::patterns {

inline constexpr int kMaxPatternTiles = 8;

constexpr uint32_t Factorial(int n) { return n <= 1 ? 1 : n * Factorial(n - 1); }

// Holds the cell of each tile of a pattern, in one byte each. It is a plain value.
class Placement {
 public:
  // A tile that the pattern does not have lies here, after every real cell.
  static constexpr int kNowhere = kMaxTableCells;

  int cell(int tile) const { return static_cast<uint8_t>(cells_ >> 8 * tile); }
  CellSet occupied() const { return occupied_; }

  // Adds a tile, or moves it, to a cell that is not occupied.
  void Put(int tile, int to) {
    const int from = cell(tile);
    cells_ ^= static_cast<uint64_t>(from ^ to) << 8 * tile;
    occupied_ ^= (from == kNowhere ? 0 : Only(from)) ^ Only(to);
  }

  // Numbers the k! permutations of k tiles in the same cells by their Lehmer code. Tile i's digit
  // counts the tiles before it that lie in later cells, and weighs i!. For tiles in the cells
  // 7, 2, 9, 4, the digits are 0, 1, 0, 2, and the rank is 1 * 1! + 0 * 2! + 2 * 3! = 13.
  uint32_t PermutationRank() const {
    uint32_t rank = 0;
#pragma GCC unroll 8
    for (int tile = kMaxPatternTiles - 1; tile > 0; --tile) {
      // The addition compares all bytes at once: it carries into bit 7 of those with later cells.
      const uint64_t later = (cells_ + (127 - cell(tile)) * kEachByte) >> 7 & kEachByte;
      // The product holds the prefix sums of those flags, and byte `tile - 1` is the digit.
      const uint8_t digit = later * kEachByte >> 8 * (tile - 1);
      rank = (rank + digit) * tile;  // Horner's rule supplies the factorials.
    }
    return rank;
  }

  friend bool operator==(const Placement&, const Placement&) = default;

 private:
  static constexpr uint64_t kEachByte = 0x0101010101010101;

  uint64_t cells_ = kNowhere * kEachByte;
  CellSet occupied_ = 0;
};

}  // namespace puzzle::patterns
