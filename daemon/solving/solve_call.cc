#include "daemon/solving/solve_call.h"

#include <stdexcept>

namespace puzzle::daemon {

bool SolveCall::Solve(const Engine& engine, uint32_t flags) {
  engine_name_ = engine.name;
  const auto problem = bounds_.Problem(flags);
  return Run("engine", engine.name, [&](auto* host) { return engine.solve(&problem, host); });
}

uint32_t SolveCall::BestSolution(uint8_t* moves, uint32_t capacity) {
  const auto best = bounds_.best();
  if (!best) return 0;
  if (best->moves.size() <= capacity) {
    const std::span copy(reinterpret_cast<Move*>(moves), best->moves.size());
    std::ranges::copy(best->moves, copy.begin());
    bounds_.canonical().symmetry.ApplyToEach(copy);
  }
  return best->moves.size();
}

void SolveCall::ReportLowerBound(uint32_t moves) {
  if (moves > kMaxMoves) throw std::runtime_error("it gave a lower bound that no board needs");
  bounds_.RaiseLower(moves);
  CheckBounds();
}

void SolveCall::ReportSolution(const uint8_t* moves, uint32_t count) {
  const auto* first = reinterpret_cast<const Move*>(moves);
  if (count > kMaxMoves || !bounds_.IsImprovement({first, count})) return;
  Moves mapped(first, first + count);
  bounds_.canonical().symmetry.Inverse().ApplyToEach(mapped);
  if (!bounds_.Offer(std::move(mapped), engine_name_)) {
    throw std::runtime_error("its moves are illegal, or do not solve the board");
  }
  CheckBounds();
}

void SolveCall::CheckBounds() const {
  if (bounds_.lower() <= bounds_.length() || bounds_.is_part()) return;
  throw std::runtime_error("it gave a lower bound above the length of a known solution");
}

}  // namespace puzzle::daemon
