// Scores boards for a goal with classes, which the network cannot do, as it knows one home a tile.
#pragma once

#include "engines/anytime/evaluator.h"

namespace puzzle::anytime {

// A tile costs by its distance from the nearest cell of its class, and nothing if its home is open.
// Boards that differ only by tiles that are alike have one hash. So a blank that wanders among such
// tiles makes few nodes, and a beam finds its way to the next tile without being led there.
class ClassEvaluator : public Evaluator {
 public:
  // Whether its tables, one for each class with an entry for each cell, are small enough.
  static bool Takes(const Position& position);

  // Positions must have a home for each tile, and `goal` gives the class of each home.
  ClassEvaluator(Host host, Size size, Metric metric, std::span<const uint16_t> goal,
                 int blank_home);

  // A node's distance is the sum of those of its tiles and of a blank that has one home.
  BeamNode Root(const Position& position) const override;

 private:
  int Distance(int home, int index) const { return distances_[first_distance_[home] + index]; }
  void Score(const BeamNode& parent, const PaddedBoard& board,
             std::span<BeamNode> children) const override;

  int blank_home_;                    // This and all else is by the padded grid's indices.
  BudgetVector<int> first_distance_;  // By home.
  BudgetVector<uint8_t> distances_;
};

}  // namespace puzzle::anytime
