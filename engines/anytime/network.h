// A small network that estimates how many moves a board needs, whatever its size and goal.
//
// It sees a tile only as its offset: how far, and which way, its home lies. The estimate adds up
//   - for each tile, a weight for the length of its offset;
//   - for each pair that is reversed in its home row or column, one weight;
//   - for each 3x3 window of cells, a hidden layer over the tiles that stand there;
//   - for each 2x2 window of homes, a hidden layer over the tiles that belong there.
// A hidden layer sums one row of weights for each tile, zeroes what is negative, and then adds the
// first half of its units and subtracts the second. A move changes 16 windows on any board.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace puzzle {

struct Network {
  static constexpr int kMove = 512;  // About one move, in the units of weights and scores.
  static constexpr int kUnits = 64;  // Of a hidden layer.

  // The codes of what a window can hold: an offset, in bands along each axis; a wall; the blank.
  static constexpr int kBands = 11;
  static constexpr int kWall = kBands * kBands;
  static constexpr int kBlank = kWall + 1;  // Its rows for cells are zero.

  static constexpr int kLongest = 9;  // Each step of an offset past this costs the slope.

  // Where each part starts in `weights`. First come the rows, code by code.
  static constexpr int kPerCode = (3 * 3 + 2 * 2) * kUnits;
  static constexpr int kBiases = (kBlank + 1) * kPerCode;
  static constexpr int kLengths = kBiases + 2 * kUnits;
  static constexpr int kSlope = kLengths + (kLongest + 1) * (kLongest + 1);
  static constexpr int kReversal = kSlope + 1;
  static constexpr int kWeights = kReversal + 1;

  // One kind of window. Its slots are its cells in reading order.
  struct View {
    int side, first_row, bias;

    constexpr int slots() const { return side * side; }
    constexpr int Row(int code, int slot) const {
      return code * kPerCode + first_row + slot * kUnits;
    }
  };
  static constexpr View kCells{3, 0, kBiases};
  static constexpr View kHomes{2, 3 * 3 * kUnits, kBiases + kUnits};

  // Each way, the bands are 0, 1, 2, 3, 4 to 5, and 6 on.
  static constexpr int Band(int steps) {
    const int length = steps < 0 ? -steps : steps;
    const int band = length < 4 ? length : std::min(length / 2 + 2, kBands / 2);
    return kBands / 2 + (steps < 0 ? -band : band);
  }
  static constexpr int Code(int dx, int dy) { return Band(dy) * kBands + Band(dx); }

  // The weight for an offset of x columns and y rows, and the steps that it leaves to the slope.
  static constexpr int Length(int x, int y) {
    return kLengths + std::min(y, kLongest) * (kLongest + 1) + std::min(x, kLongest);
  }
  static constexpr int Excess(int x, int y) {
    return std::max(x - kLongest, 0) + std::max(y - kLongest, 0);
  }

  alignas(64) std::array<int16_t, kWeights> weights;
};

// The weights that tests/anytime/train.cc wrote to weights.inc.
extern const Network kTrainedNetwork;

}  // namespace puzzle
