#include "daemon/solving/scramble.h"

#include <algorithm>
#include <utility>

#include "engines/puzzle/distance.h"

namespace puzzle::daemon {
namespace {

// Slides the tile on `from` into the blank on `to`, and returns the change in the linear-conflict
// distance, which is 1 or -1. Only the tile's home line across its motion can gain or lose it.
int Slide(Position& position, int from, int to) {
  const Size size = position.size;
  const int tile = position.cells[from];
  const auto cost = [&](int cell) {
    return size.Distance(cell, tile) + 2 * (size.Row(from) == size.Row(to)
                                                ? ColumnConflicts(position, size.Column(tile))
                                                : RowConflicts(position, size.Row(tile)));
  };
  const int before = cost(from);
  std::swap(position.cells[from], position.cells[to]);
  return cost(to) - before;
}

}  // namespace

Moves Scramble(Size size, int blank_home, int aim, bool wander, Random& random,
               const std::function<bool()>& poll) {
  // A step inwards is taken with odds of `lenience` in kOdds. Integers keep it portable.
  constexpr int kOdds = 1024;
  constexpr int kLeastLenience = 8;
  const int most_tries = 20'000 + 8 * std::min(aim, 500'000);

  Position position = SolvedPosition(size, blank_home);
  Moves walk;
  int blank = blank_home;
  int distance = 0;
  for (int tries = 0; distance != aim; ++tries) {
    const bool spent = tries >= most_tries || (tries % 256 == 255 && !poll());
    if (spent && (aim - distance) % 2 == 0) break;
    const Move move = kMoves[random.Below(kMoves.size())];
    const int next = size.Neighbor(blank, move);
    const bool undoes = !walk.empty() && move == Opposite(walk.back());
    if (next < 0 || undoes) continue;
    const int change = Slide(position, next, blank);
    const int lenience =
        wander ? std::max(kOdds * 400 / (400 + tries), kLeastLenience) : kLeastLenience;
    if (change < 0 && std::cmp_greater_equal(random.Below(kOdds), lenience)) {
      std::swap(position.cells[next], position.cells[blank]);
      continue;
    }
    walk.push_back(move);
    blank = next;
    distance += change;
  }
  return walk;
}

}  // namespace puzzle::daemon
