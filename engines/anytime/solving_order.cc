#include "engines/anytime/solving_order.h"

namespace puzzle::anytime {
namespace {

// Removes the side of `rest` that faces away from `inward`, and returns it.
Rectangle TakeSide(Rectangle& rest, Move inward) {
  Rectangle side = rest;
  if (IsVertical(inward)) {
    side.size.height = 1;
    --rest.size.height;
    side.top = inward == Move::kDown ? rest.top++ : rest.top + rest.size.height;
  } else {
    side.size.width = 1;
    --rest.size.width;
    side.left = inward == Move::kRight ? rest.left++ : rest.left + rest.size.width;
  }
  return side;
}

}  // namespace

SolvingOrder::SolvingOrder(Host host, Size size, int blank_home)
    : lines_(host), cells_(host), ordinals_(size.cells(), host) {
  cells_.reserve(size.cells());
  Rectangle rest{0, 0, size};
  bool row = true;
  while (rest.size.cells() > 4) {
    if (rest.size.width != rest.size.height) row = rest.size.height > rest.size.width;
    const bool home_is_low = row ? 2 * (size.Row(blank_home) - rest.top) < rest.size.height
                                 : 2 * (size.Column(blank_home) - rest.left) < rest.size.width;
    const Move low = row ? Move::kUp : Move::kLeft;
    const Move inward = home_is_low ? low : Opposite(low);
    const int begin = std::ssize(cells_);
    Append(size, TakeSide(rest, inward));
    lines_.push_back({begin, static_cast<int>(cells_.size()), inward, rest});
  }
  Append(size, rest);
  for (int ordinal = 0; ordinal < size.cells(); ++ordinal) ordinals_[cells_[ordinal]] = ordinal;
}

int SolvingOrder::SolvedPrefix(const Position& position, int known) const {
  while (known < std::ssize(cells_) && position.cells[cells_[known]] == cells_[known]) ++known;
  return known;
}

void SolvingOrder::Append(Size board, const Rectangle& area) {
  const int last = cells_.empty() ? 0 : cells_.back();
  const int begin = std::ssize(cells_);
  for (int local = 0; local < area.size.cells(); ++local) cells_.push_back(area.Cell(board, local));
  if (board.Distance(last, cells_.back()) < board.Distance(last, cells_[begin])) {
    std::reverse(cells_.begin() + begin, cells_.end());
  }
}

}  // namespace puzzle::anytime
