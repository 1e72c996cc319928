#include "engines/puzzle/position.h"

#include "engines/puzzle/board.h"

namespace puzzle {

bool IsSolvable(Position position) {
  const Size size = position.size;
  if (size.width == 1 || size.height == 1) return SolveLine(position).has_value();
  if (position.has_classes()) {
    // Two tiles that are alike can end in either order, and one of the two has the right parity.
    if (HasRepeats(position.cells)) return true;
    // Otherwise the blank and one tile share two open cells. Swapping them changes the parity if
    // that takes the blank an even number of steps.
    const int first_open =
        std::ranges::find(position.goal, Position::kOpen) - position.goal.begin();
    if (size.Distance(first_open, position.blank_home) % 2 == 0) return true;
  }
  // Each move is one swap, and takes the blank one step: the two parities change together.
  int swaps = size.Distance(position.FindBlank(), position.blank_home);
  std::vector<uint16_t>& cells = position.cells;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    for (; cells[cell] != cell; ++swaps) std::swap(cells[cell], cells[cells[cell]]);
  }
  return swaps % 2 == 0;
}

std::vector<uint16_t> SparePieces(const Position& position) {
  std::vector<int> counts(position.cells.size());
  for (const uint16_t piece : position.cells) ++counts[piece];
  for (const uint16_t wanted : position.goal) {
    if (wanted != Position::kOpen) --counts[wanted];
  }
  std::vector<uint16_t> spare;
  for (size_t piece = 0; piece < counts.size(); ++piece)
    spare.insert(spare.end(), counts[piece], piece);
  return spare;
}

std::optional<Moves> SolveLine(const Position& position) {
  const int blank = position.FindBlank();
  std::optional<int> nearest;
  for (int end = 0; end < position.size.cells(); ++end) {
    bool is_solved = position.Accepts(end, position.blank_home);
    for (int tile = 0; tile + 1 < position.size.cells() && is_solved; ++tile) {
      is_solved = position.Accepts(tile + (tile >= end), position.cells[tile + (tile >= blank)]);
    }
    if (is_solved && (!nearest || std::abs(end - blank) < std::abs(*nearest - blank)))
      nearest = end;
  }
  if (!nearest) return std::nullopt;
  const Move forward = position.size.height == 1 ? Move::kRight : Move::kDown;
  return Moves(std::abs(*nearest - blank), *nearest > blank ? forward : Opposite(forward));
}

bool ForEachSolved(Position position, absl::FunctionRef<bool(const Position&)> use) {
  if (!position.has_classes()) return use(SolvedPosition(position.size, position.blank_home));
  std::vector<uint16_t> spare = SparePieces(position);
  do {
    auto next = spare.begin();
    for (int cell = 0; cell < position.size.cells(); ++cell) {
      position.cells[cell] = position.goal[cell] == Position::kOpen ? *next++ : position.goal[cell];
    }
    if (!use(position)) return false;
  } while (std::next_permutation(spare.begin(), spare.end()));
  return true;
}

}  // namespace puzzle
