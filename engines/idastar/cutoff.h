// Says which nodes an iteration expands, by their depth and their heuristic h.
//
//     h |\ \        A: depth + h <= threshold. These nodes are always expanded, as in plain IDA*.
//       | \ \       B: depth + h <= max_length, and h is on or below the line. These nodes are
//       |--\-\---      speculative: they may hold a longer solution, but no proof needs them.
//       | A \B\        The line is h = (intercept - slope * depth) / kOne.
//       +----\-\-- depth
#pragma once

#include <algorithm>

namespace puzzle::idastar {

// The default adds no nodes.
struct Speculation {
  static constexpr int kFractionBits = 8;
  static constexpr int kOne = 1 << kFractionBits;

  int max_length = 0;
  int intercept = 0;
  int slope = 0;
};

struct Cutoff {
  int threshold = 0;
  Speculation speculation;

  // The result is never below threshold - depth, so speculation cannot remove a node.
  int MaxHeuristic(int depth) const {
    const int line =
        (speculation.intercept - speculation.slope * depth) >> Speculation::kFractionBits;
    return std::max(threshold - depth, std::min(speculation.max_length - depth, line));
  }

  // Returns this cutoff, narrowed to solutions of at most `length` moves.
  Cutoff Within(int length) const {
    const auto [max_length, intercept, slope] = speculation;
    return {std::min(threshold, length), {std::min(max_length, length), intercept, slope}};
  }
};

}  // namespace puzzle::idastar
