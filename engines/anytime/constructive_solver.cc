#include "engines/anytime/constructive_solver.h"

#include <climits>
#include <ranges>

namespace puzzle::anytime {

ConstructiveSolver::ConstructiveSolver(Host host, const SolvingOrder& order,
                                       PartialSolution& solution, std::span<const uint16_t> classes)
    : host_(host),
      order_(order),
      solution_(solution),
      classes_(classes),
      cells_(solution.size().cells(), host) {
  const Size size = solution.size();
  for (int cell = 0; cell < size.cells(); ++cell) {
    cells_[cell] = {static_cast<int8_t>(size.Row(cell)), static_cast<int8_t>(size.Column(cell)),
                    size.LegalMoves(cell)};
  }
  if (!classes.empty()) LinkAlikeCells();
}

void ConstructiveSolver::LinkAlikeCells() {
  const int cells = solution_.size().cells();
  next_alike_.assign(cells, -1);
  BudgetVector<int> earliest(cells + 1, -1, host_);  // By class. The last is that of open cells.
  for (int ordinal = cells - 1; ordinal >= 0; --ordinal) {
    const int cell = order_.Cell(ordinal);
    if (cell == solution_.position().blank_home) continue;
    next_alike_[cell] = std::exchange(earliest[std::min<int>(classes_[cell], cells)], cell);
    if (last_pair_ < 0 && next_alike_[cell] >= 0) last_pair_ = cell;
  }
}

// Makes `cell` the home of the unsolved tile of its class that is cheapest to bring there.
void ConstructiveSolver::ChooseTile(int cell) {
  if (last_pair_ < 0 || order_.Ordinal(cell) >= order_.Ordinal(last_pair_)) return;
  constexpr int kMovesPerStep = 4;
  const auto cost = [&](int tile) {
    const int at = solution_.Where(tile);
    return at == cell ? 0 : kMovesPerStep * Distance(at, cell) + Distance(at, solution_.blank());
  };
  int best = solution_.position().cells[cell];
  if (best == solution_.position().blank_home || classes_[best] != classes_[cell]) {
    best = cell;
    for (int tile = cell, least = INT_MAX; tile >= 0; tile = next_alike_[tile]) {
      if (cost(tile) < least) least = cost(best = tile);
    }
  }
  if (best == cell) return;
  solution_.SwapHomes(cell, best);
  solution_.SwapHomes(last_pair_, next_alike_[last_pair_]);  // This keeps the position solvable.
}

bool ConstructiveSolver::SolvePrefix(int count) {
  solved_ = order_.SolvedPrefix(solution_.position());
  for (const SolvingOrder::Line& line : order_.lines()) {
    while (solved_ < std::min(line.end, count)) {
      const size_t before = solution_.length();
      const int cell = order_.Cell(solved_);
      ChooseTile(cell);
      if (solution_.Where(cell) != cell)
        solved_ + 1 < line.end ? MoveTile(cell, cell) : FinishLine(line);
      solved_ = order_.SolvedPrefix(solution_.position(), solved_);
      if (!host_.Poll(std::max(before, solution_.length()) - before)) return false;
    }
  }
  if (solved_ < count) FinishSquare();
  return true;
}

inline int ConstructiveSolver::FreeNeighbor(int cell, Move move) const {
  const int next = cell + solution_.size().Step(move);
  return (cells_[cell].legal_moves & Bit(move)) != 0 && order_.Ordinal(next) >= solved_ ? next : -1;
}

inline int ConstructiveSolver::Distance(int a, int b) const {
  return std::abs(cells_[a].row - cells_[b].row) + std::abs(cells_[a].column - cells_[b].column);
}

// This is A*. A step either nears the target or costs two more, so two stacks serve as its queue.
void ConstructiveSolver::RouteBlank(int target, int obstacle) {
  cells_[obstacle].route = ++route_;
  direct_.assign(1, {solution_.blank(), Move::kUp});
  detours_.clear();
  while (cells_[target].route != route_) {
    if (direct_.empty()) direct_.swap(detours_);
    const auto [cell, entered_by] = direct_.back();
    direct_.pop_back();
    if (std::exchange(cells_[cell].route, route_) == route_) continue;
    cells_[cell].entered_by = entered_by;
    const int distance = Distance(cell, target);
    for (const Move move : kMoves) {
      const int next = FreeNeighbor(cell, move);
      if (next < 0 || cells_[next].route == route_) continue;
      (Distance(next, target) < distance ? direct_ : detours_).push_back({next, move});
    }
  }
  last_to_first_.clear();
  for (int cell = target; cell != solution_.blank();) {
    cell -= solution_.size().Step(last_to_first_.emplace_back(cells_[cell].entered_by));
  }
  solution_.SlideAll(last_to_first_ | std::views::reverse);
}

// A step after a turn costs 3 moves and a straight one 5, so the tile zigzags while it can.
void ConstructiveSolver::MoveTile(int tile, int target) {
  for (int cell = solution_.Where(tile); cell != target; cell = solution_.Where(tile)) {
    Arrival best{};
    int least = INT_MAX;
    for (const Move move : kMoves) {
      const int next = FreeNeighbor(cell, move);
      if (next < 0 || Distance(next, target) > Distance(cell, target)) continue;
      const bool blank_is_behind = next - cell == cell - solution_.blank();
      const int cost = Distance(solution_.blank(), next) + (blank_is_behind ? 2 : 0);
      if (cost < least) best = {next, move};
      least = std::min(least, cost);
    }
    RouteBlank(best.cell, cell);
    solution_.Slide(Opposite(best.move));
  }
}

// The last tile of a line cannot enter without moving the one before it, so a search places both.
void ConstructiveSolver::FinishLine(const SolvingOrder::Line& line) {
  const int last = order_.Cell(line.end - 1);
  const int previous = order_.Cell(line.end - 2);
  const int inward = solution_.size().Step(line.inward);
  std::vector<int> area;
  for (int depth = 0; depth < 3; ++depth) {
    for (int back = 1; back <= std::min(depth == 0 ? 2 : 3, line.end - line.begin); ++back) {
      area.push_back(order_.Cell(line.end - back) + depth * inward);
    }
  }
  MoveTile(last, last + inward);
  if (std::ranges::count(area, solution_.blank()) == 0)
    RouteBlank(previous + inward, last + inward);
  SolveArea(area, previous, last, /*blank_too=*/false);
}

void ConstructiveSolver::FinishSquare() {
  std::vector<int> square;
  for (int back = 1; back <= 4; ++back) square.push_back(order_.Cell(std::ssize(cells_) - back));
  std::vector<int> tiles = square;
  std::erase(tiles, solution_.position().blank_home);
  SolveArea(square, tiles[0], tiles[1], /*blank_too=*/true);
}

// Brings two tiles home by a breadth-first search within an area of up to 8 cells.
void ConstructiveSolver::SolveArea(const std::vector<int>& area, int first, int second,
                                   bool blank_too) {
  struct State {
    int first, second, blank, parent;
    Move move;
  };
  const auto slot = [&](int cell) -> int { return std::ranges::find(area, cell) - area.begin(); };
  const auto solved = [&](const State& state) {
    return area[state.first] == first && area[state.second] == second &&
           (!blank_too || area[state.blank] == solution_.position().blank_home);
  };
  std::array<std::array<std::array<bool, 8>, 8>, 8> seen{};
  std::vector<State> states = {
      {slot(solution_.Where(first)), slot(solution_.Where(second)), slot(solution_.blank())}};
  int head = 0;
  for (; !solved(states.at(head)); ++head) {
    const State state = states[head];
    for (const Move move : kMoves) {
      const int to = slot(solution_.size().Neighbor(area[state.blank], move));
      if (to == std::ssize(area)) continue;
      const State next{state.first == to ? state.blank : state.first,
                       state.second == to ? state.blank : state.second, to, head, move};
      if (!std::exchange(seen[next.first][next.second][to], true)) states.push_back(next);
    }
  }
  last_to_first_.clear();
  for (; head > 0; head = states[head].parent) last_to_first_.push_back(states[head].move);
  solution_.SlideAll(last_to_first_ | std::views::reverse);
}

}  // namespace puzzle::anytime
