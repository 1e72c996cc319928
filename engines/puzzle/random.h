// Random boards that are the same for a seed on every platform.
#pragma once

#include <cstdint>
#include <random>

#include "engines/puzzle/goal.h"

namespace puzzle {

// The standard fixes the output of its engines but not of its distributions, hence this class.
// Not thread-safe.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // Exactly uniform in [0, count).
  uint64_t Below(uint64_t count);

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

// Exactly uniform among the boards that can reach `goal` and have the tiles of its example. On a
// single row or column, the tiles stay in the example's order.
Board RandomBoard(const Goal& goal, Random& random);

// The end of `moves` random moves from `board`, none of which undoes the last unless it must.
Board RandomWalk(Board board, int moves, Random& random);

}  // namespace puzzle
