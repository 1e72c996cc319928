// Which nodes a pass over the search tree follows.
#pragma once

#include <algorithm>

namespace puzzle {

// A node `depth` moves from the root, with a lower bound `estimate` on the moves left, is followed
// if depth + estimate <= exhaustive. That alone is IDA*, and proves that no shorter solution was
// missed. Beyond it, up to depth + estimate <= longest, the pass gambles on the nodes that are well
// on their way: those with estimate <= (reach - slope * depth) / kOne.
struct Limit {
  static constexpr int kFractionBits = 8;
  static constexpr int kOne = 1 << kFractionBits;

  int exhaustive = 0;
  int longest = 0;
  int reach = 0;
  int slope = 0;

  static Limit Exactly(int bound) { return {bound, bound}; }

  int MaxEstimate(int depth) const {
    const int gamble = (reach - slope * depth) >> kFractionBits;
    return std::max(exhaustive - depth, std::min(longest - depth, gamble));
  }

  // The same, for solutions of at most `length` moves.
  Limit Within(int length) const {
    return {std::min(exhaustive, length), std::min(longest, length), reach, slope};
  }
};

}  // namespace puzzle
