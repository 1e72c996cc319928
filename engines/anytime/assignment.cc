#include "engines/anytime/assignment.h"

#include <climits>

namespace puzzle::anytime {
namespace {

using Cells = std::vector<uint16_t>;

// Reorders two lists of as many cells so that those at one index are near each other. It halves
// both across the longer extent of the homes, and goes on in each half, as a k-d tree does.
void Match(Size size, std::span<uint16_t> tiles, std::span<uint16_t> homes) {
  if (homes.size() < 2) return;
  const auto by_column = [&](int cell) { return std::pair(size.Column(cell), size.Row(cell)); };
  const auto by_row = [&](int cell) { return std::pair(size.Row(cell), size.Column(cell)); };
  const auto extent = [&](const auto& key) {
    const auto [least, most] = std::ranges::minmax(homes, {}, key);
    return key(most).first - key(least).first;
  };
  const bool is_wide = extent(by_column) > extent(by_row);
  const size_t half = homes.size() / 2;
  for (const std::span cells : {tiles, homes}) {
    std::ranges::nth_element(cells, cells.begin() + half, {},
                             [&](int cell) { return is_wide ? by_column(cell) : by_row(cell); });
  }
  Match(size, tiles.first(half), homes.first(half));
  Match(size, tiles.subspan(half), homes.subspan(half));
}

// Swaps the homes of the two alike tiles whose homes are nearest, or else those of the blank and of
// the one tile that shares the open cells with it.
void ChangeParity(const Position& position, Position& assigned) {
  const Size size = position.size;
  std::vector<int> last(size.cells(), -1);  // By piece: the cell of the last one in order of homes.
  Cells where(size.cells());
  for (int cell = 0; cell < size.cells(); ++cell) where[assigned.cells[cell]] = cell;
  std::pair<int, int> best;
  int least = INT_MAX;
  for (const int cell : where) {
    const int other = std::exchange(last[position.cells[cell]], cell);
    const int gap =
        other < 0 ? INT_MAX : size.Distance(assigned.cells[cell], assigned.cells[other]);
    if (gap < least) best = {cell, other};
    least = std::min(least, gap);
  }
  if (least == INT_MAX) {
    assigned.blank_home = std::ranges::find(position.goal, Position::kOpen) - position.goal.begin();
    best = {where[assigned.blank_home], position.FindBlank()};
  }
  std::swap(assigned.cells[best.first], assigned.cells[best.second]);
}

}  // namespace

Position AssignHomes(const Position& position) {
  const Size size = position.size;
  // The last list of each is for the open cells.
  std::vector<Cells> tiles(size.cells() + 1), homes(size.cells() + 1);
  for (int cell = 0; cell < size.cells(); ++cell) {
    tiles[position.cells[cell]].push_back(cell);
    const int wanted = cell == position.blank_home ? cell : position.goal[cell];
    homes[std::min(wanted, size.cells())].push_back(cell);
  }
  Position assigned{size, position.blank_home, position.cells};
  for (int piece = 0; piece <= size.cells(); ++piece) {
    Cells& cells = tiles[piece];
    // If there are more tiles than cells need, the nearest serve, and the rest go to open cells.
    if (cells.size() > homes[piece].size()) {
      std::ranges::sort(cells, {}, [&](int cell) {
        return std::pair(position.goal[cell] == piece ? 0 : size.Distance(cell, piece), cell);
      });
      tiles.back().insert(tiles.back().end(), cells.begin() + homes[piece].size(), cells.end());
      cells.resize(homes[piece].size());
    }
    Match(size, cells, homes[piece]);
    for (size_t i = 0; i < cells.size(); ++i) assigned.cells[cells[i]] = homes[piece][i];
  }
  if (!IsSolvable(assigned)) ChangeParity(position, assigned);
  return assigned;
}

size_t MovesUntilSolved(Position position, std::span<const Move> moves) {
  const auto is_wrong = [&](int cell) -> int {
    return !position.Accepts(cell, position.cells[cell]);
  };
  int wrong = 0;
  for (int cell = 0; cell < position.size.cells(); ++cell) wrong += is_wrong(cell);
  size_t made = 0;
  for (int blank = position.FindBlank(); wrong > 0; ++made) {
    const int next = blank + position.size.Step(moves[made]);
    wrong -= is_wrong(blank) + is_wrong(next);
    std::swap(position.cells[blank], position.cells[next]);
    wrong += is_wrong(blank) + is_wrong(next);
    blank = next;
  }
  return made;
}

}  // namespace puzzle::anytime
