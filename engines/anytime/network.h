// A small neural network that estimates how many moves a board needs, whatever its size and goal.
//
// It sees a tile only as its offset: how far, and which way, its home lies. The estimate adds up
//   - for each tile, a weight for the length of its offset;
//   - for each linear conflict (two tiles in the wrong order in their home line), one weight;
//   - for each 3x3 patch of cells, a hidden layer over the tiles that stand there;
//   - for each 2x2 patch of homes, a hidden layer over the tiles that belong there.
// A hidden layer sums one row of weights for each tile, zeroes what is negative, and then adds the
// first half of its units and subtracts the second. A move changes 16 patches on any board.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "engines/puzzle/metric.h"

namespace puzzle::anytime {

struct Network {
  static constexpr int kOneMove = 512;  // A weight or score of this size is worth about one move.
  static constexpr int kUnits = 64;     // Each hidden layer has this many units.
  // The hidden layers count in steps of this size, in bytes. Most sums are negative, so their zero
  // lies high in the byte. The weights are limited so that no sum can leave it.
  static constexpr int kHiddenStep = 12, kZeroSum = 172;

  // The network for slides is trained to count each as this many moves, which gives its estimates
  // about the same size. A beam does best if it charges a little more for one.
  static constexpr int kMovesPerSlide = 2;
  static constexpr int kOneSlide = kMovesPerSlide * kOneMove * 6 / 5;

  // An input code stands for an offset (one bucket along each axis), a wall or the blank.
  static constexpr int kBuckets = 11;
  static constexpr int kWall = kBuckets * kBuckets;
  static constexpr int kBlank = kWall + 1;  // Its weights in patches of cells are zero.

  static constexpr int kLongest = 9;  // Each step of an offset past this adds linear[kSlope].

  // These say where each part starts in `hidden`. The rows come first, by code.
  static constexpr int kPerCode = (3 * 3 + 2 * 2) * kUnits;
  static constexpr int kBiases = (kBlank + 1) * kPerCode;
  static constexpr int kHiddenWeights = kBiases + 2 * kUnits;
  // These do so for `linear`, which starts with the weights of the lengths.
  static constexpr int kSlope = (kLongest + 1) * (kLongest + 1);
  static constexpr int kConflict = kSlope + 1;
  static constexpr int kLinearWeights = kConflict + 1;

  // A hidden layer reads a square patch, whose cells are its slots in reading order.
  struct Layer {
    int side, first_row, bias;

    constexpr int slots() const { return side * side; }
    constexpr int Row(int code, int slot) const {
      return code * kPerCode + first_row + slot * kUnits;
    }
  };
  static constexpr Layer kCells{3, 0, kBiases};
  static constexpr Layer kHomes{2, 3 * 3 * kUnits, kBiases + kUnits};

  // In each direction, the buckets hold 0, 1, 2, 3, 4 to 5, and 6 or more steps.
  static constexpr int Bucket(int steps) {
    const int length = steps < 0 ? -steps : steps;
    const int bucket = length < 4 ? length : std::min(length / 2 + 2, kBuckets / 2);
    return kBuckets / 2 + (steps < 0 ? -bucket : bucket);
  }
  static constexpr int Code(int dx, int dy) { return Bucket(dy) * kBuckets + Bucket(dx); }

  // An offset of x columns and y rows adds linear[Length(x, y)] + linear[kSlope] * Excess(x, y).
  static constexpr int Length(int x, int y) {
    return std::min(y, kLongest) * (kLongest + 1) + std::min(x, kLongest);
  }
  static constexpr int Excess(int x, int y) {
    return std::max(x - kLongest, 0) + std::max(y - kLongest, 0);
  }

  alignas(64) std::array<uint8_t, kHiddenWeights> hidden;
  std::array<int16_t, kLinearWeights> linear;
};

// tools/train.cc wrote the weights of these networks. This one serves every size.
const Network& GeneralNetwork(Metric metric);

// Returns the best network for a size. In tiles, sides of 5 to 8 have one that is adapted to them.
const Network& NetworkFor(Size size, Metric metric);

}  // namespace puzzle::anytime
