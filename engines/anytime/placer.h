// The constructive solver: brings the tiles home one at a time. It cannot get stuck.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/anytime/peeling.h"
#include "engines/anytime/trail.h"
#include "engines/api/host.h"

namespace puzzle {

// Not thread-safe. The peeling and the trail, whose position must be solvable, must outlive it.
class Placer {
 public:
  Placer(const Peeling& peeling, Trail& trail);

  // Extends the trail until the first `count` cells of the peeling hold their own pieces.
  // False if the host stopped it first.
  bool Place(int count, Host host);

 private:
  struct Spot {
    int8_t row, column;
    std::array<int16_t, 4> neighbors;  // By move; -1 past the edge.
    uint32_t visit = 0;                // The last route that came here,
    Move entry = Move::kUp;            // and how.
  };
  struct Step {
    int cell;
    Move move;
  };

  bool IsFree(int cell) const { return cell >= 0 && peeling_.Rank(cell) >= front_; }
  int Distance(int a, int b) const;
  void RouteBlank(int target, int obstacle);
  void Carry(int tile, int target);
  void FinishLine(const Peeling::Line& line);
  void FinishSquare();
  void SolveWindow(const std::vector<int>& window, int first, int second, bool blank_too);

  const Peeling& peeling_;
  Trail& trail_;
  int front_ = 0;  // Cells of lower rank are solved, and stay so.
  std::vector<Spot> spots_;
  uint32_t visit_ = 0;
  std::vector<Step> direct_, detours_;
  Moves route_;
};

}  // namespace puzzle
