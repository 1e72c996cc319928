#include "engines/anytime/placer.h"

#include <algorithm>
#include <climits>

namespace puzzle {

Placer::Placer(const Peeling& peeling, Trail& trail)
    : peeling_(peeling), trail_(trail), spots_(trail.size().cells()) {
  const Size size = trail.size();
  for (int cell = 0; cell < size.cells(); ++cell) {
    spots_[cell].row = size.Row(cell);
    spots_[cell].column = size.Column(cell);
    for (const Move move : kMoves) {
      spots_[cell].neighbors[static_cast<int>(move)] = size.Neighbor(cell, move);
    }
  }
}

bool Placer::Place(int count, Host host) {
  front_ = peeling_.Front(trail_.position());
  for (const Peeling::Line& line : peeling_.lines()) {
    while (front_ < std::min(line.end, count)) {
      const size_t before = trail_.moves().size();
      if (front_ + 1 < line.end) {
        Carry(peeling_.Cell(front_), peeling_.Cell(front_));
      } else {
        FinishLine(line);
      }
      front_ = peeling_.Front(trail_.position(), front_);
      if (!host.Poll(std::max(before, trail_.moves().size()) - before)) return false;
    }
  }
  if (front_ < count) FinishSquare();
  return true;
}

int Placer::Distance(int a, int b) const {
  return std::abs(spots_[a].row - spots_[b].row) + std::abs(spots_[a].column - spots_[b].column);
}

// A*, where a step either nears the target or costs two more, so two stacks are the whole queue.
void Placer::RouteBlank(int target, int obstacle) {
  spots_[obstacle].visit = ++visit_;
  direct_.assign(1, {trail_.blank(), Move::kUp});
  detours_.clear();
  while (spots_[target].visit != visit_) {
    if (direct_.empty()) direct_.swap(detours_);
    const Step step = direct_.back();
    direct_.pop_back();
    Spot& spot = spots_[step.cell];
    if (spot.visit == visit_) continue;
    spot.visit = visit_;
    spot.entry = step.move;
    const int distance = Distance(step.cell, target);
    for (const Move move : kMoves) {
      const int next = spot.neighbors[static_cast<int>(move)];
      if (!IsFree(next) || spots_[next].visit == visit_) continue;
      (Distance(next, target) < distance ? direct_ : detours_).push_back({next, move});
    }
  }
  route_.clear();
  for (int cell = target; cell != trail_.blank(); cell -= trail_.size().Step(route_.back())) {
    route_.push_back(spots_[cell].entry);
  }
  std::ranges::reverse(route_);
  trail_.Slide(route_);
}

// A turn costs 3 moves and a straight step 5, so the tile zigzags while it can.
void Placer::Carry(int tile, int target) {
  for (int cell = trail_.Where(tile); cell != target; cell = trail_.Where(tile)) {
    Step best{};
    int least = INT_MAX;
    for (const Move move : kMoves) {
      const int next = spots_[cell].neighbors[static_cast<int>(move)];
      if (!IsFree(next) || Distance(next, target) > Distance(cell, target)) continue;
      const bool behind = next - cell == cell - trail_.blank();
      const int cost = Distance(trail_.blank(), next) + (behind ? 2 : 0);
      if (cost < least) {
        least = cost;
        best = {next, move};
      }
    }
    RouteBlank(best.cell, cell);
    trail_.Slide(Opposite(best.move));
  }
}

// The last tile of a line cannot enter without moving the one before it.
void Placer::FinishLine(const Peeling::Line& line) {
  const int last = peeling_.Cell(line.end - 1);
  const int previous = peeling_.Cell(line.end - 2);
  const int inward = trail_.size().Step(line.inward);
  std::vector<int> window;
  for (int depth = 0; depth < 3; ++depth) {
    for (int back = 1; back <= std::min(depth == 0 ? 2 : 3, line.end - line.begin); ++back) {
      window.push_back(peeling_.Cell(line.end - back) + depth * inward);
    }
  }
  Carry(last, last + inward);
  if (std::ranges::count(window, trail_.blank()) == 0) RouteBlank(previous + inward, last + inward);
  SolveWindow(window, previous, last, /*blank_too=*/false);
}

void Placer::FinishSquare() {
  std::vector<int> square;
  for (int back = 1; back <= 4; ++back) square.push_back(peeling_.Cell(std::ssize(spots_) - back));
  std::vector<int> tiles = square;
  std::erase(tiles, trail_.position().blank_home);
  SolveWindow(square, tiles[0], tiles[1], /*blank_too=*/true);
}

// Breadth-first over where two tiles and the blank are, in a window of up to 8 cells.
void Placer::SolveWindow(const std::vector<int>& window, int first, int second, bool blank_too) {
  struct State {
    int first, second, blank, parent;
    Move move;
  };
  const auto slot = [&](int cell) -> int {
    return std::ranges::find(window, cell) - window.begin();
  };
  const auto solved = [&](const State& state) {
    return window[state.first] == first && window[state.second] == second &&
           (!blank_too || window[state.blank] == trail_.position().blank_home);
  };
  std::array<std::array<std::array<bool, 8>, 8>, 8> seen{};
  std::vector<State> states = {
      {slot(trail_.Where(first)), slot(trail_.Where(second)), slot(trail_.blank()), -1, Move::kUp}};
  int head = 0;
  for (; !solved(states.at(head)); ++head) {
    const State state = states[head];
    for (const Move move : kMoves) {
      const int to = slot(spots_[window[state.blank]].neighbors[static_cast<int>(move)]);
      if (to == std::ssize(window)) continue;
      const State next{state.first == to ? state.blank : state.first,
                       state.second == to ? state.blank : state.second, to, head, move};
      if (!std::exchange(seen[next.first][next.second][to], true)) states.push_back(next);
    }
  }
  route_.clear();
  for (; head > 0; head = states[head].parent) route_.push_back(states[head].move);
  std::ranges::reverse(route_);
  trail_.Slide(route_);
}

}  // namespace puzzle
