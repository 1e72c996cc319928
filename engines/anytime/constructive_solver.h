// The constructive solver brings the tiles home one at a time. It is fast and cannot get stuck.
#pragma once

#include "engines/anytime/partial_solution.h"
#include "engines/anytime/solving_order.h"

namespace puzzle::anytime {

// It is not thread-safe. The order and the solution, whose position must be solvable, must outlive
// it.
class ConstructiveSolver {
 public:
  // If `classes` gives a class for each home, each cell gets the nearest tile of its class.
  ConstructiveSolver(Host host, const SolvingOrder& order, PartialSolution& solution,
                     std::span<const uint16_t> classes = {});

  // Extends the solution until the first `count` cells of the order are solved. Returns false if
  // the host stops it first.
  bool SolvePrefix(int count);

 private:
  struct Cell {
    int8_t row, column;
    MoveSet legal_moves;
    Move entered_by;  // The last route that visited this cell came in by this move.
    uint32_t route;   // This is that route's number.
  };
  struct Arrival {
    int cell;
    Move move;
  };

  // Returns the cell that `move` leads to, or -1 if that is off the board or already solved.
  int FreeNeighbor(int cell, Move move) const;
  int Distance(int a, int b) const;
  void LinkAlikeCells();
  void ChooseTile(int cell);
  void RouteBlank(int target, int obstacle);
  void MoveTile(int tile, int target);
  void FinishLine(const SolvingOrder::Line& line);
  void FinishSquare();
  void SolveArea(const std::vector<int>& area, int first, int second, bool blank_too);

  const Host host_;
  const SolvingOrder& order_;
  PartialSolution& solution_;
  const std::span<const uint16_t> classes_;
  BudgetVector<int> next_alike_{host_};  // By cell: the next of its class in the order, or -1.
  int last_pair_ = -1;                   // The last cell in the order that has such a next one.
  int solved_ = 0;                       // Cells with a lower ordinal are solved, and stay so.
  uint32_t route_ = 0;
  BudgetVector<Cell> cells_;
  BudgetVector<Arrival> direct_{host_}, detours_{host_};
  BudgetVector<Move> last_to_first_{host_};
};

}  // namespace puzzle::anytime
