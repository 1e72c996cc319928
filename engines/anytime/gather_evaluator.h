// Scores the boards of the stage that brings every tile near its home. Lower is better:
//
//   sum over tiles and axes of offset * offset / 2         (1) tiles go home, the far ones first
//     - sum over neighbours of heading * heading           (2) tiles that go one way form lanes
//     + pressure(blank)                                    (3) see pressure.h
//     + sum over moves of how often the cell was visited   (4) the blank works on all of the area
//     + distance(blank, attractor)^2                       (5) it travels the length of a thin one
//     + distance(blank, exit), once there is an exit       (6)
//     + turns                                              (7) in slides only
//
// A heading runs from -1 to 1, and says which way a tile wants to go along the line that joins it
// to its neighbour. The attractor is a line that goes to and fro between the area's ends. Each
// term has a weight. Offsets are measured against their root mean square, the spread, so the same
// weights serve from a shuffled board to a nearly solved one.
#pragma once

#include <optional>

#include "engines/anytime/evaluator.h"
#include "engines/anytime/pressure.h"

namespace puzzle::anytime {

// Const access is thread-safe.
class GatherEvaluator : public Evaluator {
 public:
  // A tile at the typical offset gains this much from a step home.
  static constexpr int kUnit = 4096;

  // `visits` has a count for each cell of the board, and must outlive it. It reads only those of
  // its area. `turn_cost` is measured in the gain of a typical move.
  GatherEvaluator(Host host, Size size, std::span<const float> visits, double turn_cost);

  // Keeps the blank within `area`. Tiles are about `spread` steps from home along each axis.
  void SetArea(const Rectangle& area, double spread);

  // Fits the blank's costs to `position`. They draw it to the cell `exit`, if there is one.
  // `moves` have been made since the last call. A node's progress is its depth.
  void Refresh(const Position& position, int moves, std::optional<int> exit);

 private:
  // Holds a value for each offset along one axis, and 0 for walls and the blank.
  class ByOffset {
   public:
    int& operator[](int offset) { return values_[static_cast<uint8_t>(offset)]; }
    int operator[](int offset) const { return values_[static_cast<uint8_t>(offset)]; }

   private:
    std::array<int, 256> values_{};
  };
  struct CellCosts {
    int standing, entering;  // These are terms (3) and (6), and term (4).
    float along;             // This is the cell's place on the attractor's way.
  };

  // Returns where the attractor is after `moves` more moves.
  float Attractor(int moves) const;
  void Score(const BeamNode& parent, const PaddedBoard& board,
             std::span<BeamNode> children) const override;

  const Size size_;
  const std::span<const float> visits_;
  Rectangle area_;
  std::optional<PressureField> pressure_;
  // The attractor's way runs out and back, and then starts again.
  float way_length_ = 0, travelled_ = 0, attraction_ = 0;
  ByOffset costs_, pulls_, headings_;
  BudgetVector<CellCosts> cell_costs_;
  BudgetVector<std::pair<int8_t, int8_t>> places_;  // These are each cell's column and row.
};

}  // namespace puzzle::anytime
