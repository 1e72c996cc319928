// Where the tiles of one pattern are, and the rank of their order.
#pragma once

#include <array>
#include <cstdint>

#include "engines/patterns/cell_set.h"

namespace puzzle {

inline constexpr int kMaxPatternTiles = 8;

constexpr uint32_t Factorial(int n) { return n <= 1 ? 1 : n * Factorial(n - 1); }

// The cell of each tile of a pattern. A plain value.
class Placement {
 public:
  // The cell of a tile that the pattern does not have. It comes after every real cell.
  static constexpr int kNowhere = 31;

  int cell(int tile) const { return static_cast<uint8_t>(cells_ >> 8 * tile); }
  CellSet occupied() const { return occupied_; }

  // Adds a tile, or moves it, to a cell that is not occupied.
  void Put(int tile, int to) {
    const int from = cell(tile);
    cells_ ^= static_cast<uint64_t>(from ^ to) << 8 * tile;
    occupied_ = (occupied_ & ~Only(from)) | Only(to);
  }

  // Numbers the k! orders in which k tiles can lie in the same cells. It is the sum, over each tile
  // i, of i! times the number of tiles before i that lie in a later cell.
  uint32_t OrderRank() const {
    uint32_t rank = 0;
#pragma GCC unroll 8
    for (int tile = kMaxPatternTiles - 1; tile > 0; --tile) {
      const uint64_t later = (cells_ + (127 - cell(tile)) * kEachByte) >> 7 & kEachByte;
      rank = (rank + static_cast<uint8_t>(later * kEachByte >> 8 * (tile - 1))) * tile;
    }
    return rank;
  }

  friend bool operator==(const Placement&, const Placement&) = default;

 private:
  static constexpr uint64_t kEachByte = 0x0101010101010101;

  uint64_t cells_ = kNowhere * kEachByte;
  CellSet occupied_ = 0;
};

}  // namespace puzzle
