// Turns positions back into boards. Where several tiles are one piece, it numbers them at random.
#pragma once

#include "engines/puzzle/position.h"
#include "engines/puzzle/random.h"

namespace puzzle::daemon {

// Not thread-safe.
class Labelling {
 public:
  // `position` must be that of `board`, with no symmetry applied.
  Labelling(const Board& board, const Position& position)
      : size_(board.size()), tiles_(size_.cells()) {
    for (int cell = 0; cell < size_.cells(); ++cell) {
      tiles_[position.cells[cell]].push_back(board.tiles()[cell]);
    }
  }

  // How many boards each position stands for.
  double Count() const {
    double count = 1;
    for (const std::vector<Tile>& tiles : tiles_) count *= CountArrangements(tiles);
    return count;
  }

  // One of the boards that `pieces` stand for, each as likely as any other.
  Board Apply(std::span<const uint16_t> pieces, Random& random) {
    for (std::vector<Tile>& tiles : tiles_) random.Shuffle(tiles);
    std::vector<int> used(pieces.size());
    std::vector<uint32_t> cells;
    for (const uint16_t piece : pieces) cells.push_back(tiles_[piece][used[piece]++]);
    return {size_, cells, Numbering::kMayRepeat};
  }

 private:
  Size size_;
  std::vector<std::vector<Tile>> tiles_;  // By piece.
};

}  // namespace puzzle::daemon
