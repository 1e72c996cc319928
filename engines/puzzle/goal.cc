#include "engines/puzzle/goal.h"

#include <fmt/format.h>

#include <numeric>
#include <vector>

#include "engines/puzzle/canonical.h"

namespace puzzle {
namespace {

void FillSnail(Size size, std::vector<uint32_t>& tiles) {
  constexpr std::array kClockwise = {Move::kRight, Move::kDown, Move::kLeft, Move::kUp};
  int cell = 0;
  int turns = 0;
  for (int tile = 1; tile < size.cells(); ++tile) {
    tiles[cell] = tile;
    const int ahead = size.Neighbor(cell, kClockwise[turns % 4]);
    if (ahead < 0 || tiles[ahead] != 0) ++turns;
    cell += size.Step(kClockwise[turns % 4]);
  }
}

// The class of a cell in one of the goals that have them, from 1.
Tile StandardClass(StandardGoal goal, int x, int y) {
  switch (goal) {
    case StandardGoal::kRows:
      return 1 + y;
    case StandardGoal::kFringe:
      return 1 + std::min(x, y);
    case StandardGoal::kSplitFringe:
      return 1 + 2 * std::min(x, y) + (x < y);
    case StandardGoal::kDiagonals:
      return 1 + x + y;
    default:
      return 1 + (x + y) % 2;
  }
}

// Gives each open cell the least number that is not in use, and the last one the blank if it lacks
// a cell.
std::vector<uint32_t> FillOpenCells(std::span<const uint32_t> cells) {
  std::vector<uint32_t> tiles(cells.begin(), cells.end());
  std::vector<bool> is_used(tiles.size() + 1);
  for (const uint32_t tile : tiles) {
    if (tile < is_used.size()) is_used[tile] = true;
  }
  const auto last_open = std::find(tiles.rbegin(), tiles.rend(), Goal::kOpen);
  if (!is_used[0] && last_open != tiles.rend()) *last_open = 0;
  uint32_t next = 0;
  for (uint32_t& tile : tiles) {
    if (tile != Goal::kOpen) continue;
    while (is_used[++next]) {
    }
    tile = next;
  }
  return tiles;
}

}  // namespace

Board SolvedBoard(Size size, StandardGoal goal) {
  std::vector<uint32_t> tiles(CheckedSize(size.width, size.height).cells());
  if (goal == StandardGoal::kSnail) {
    FillSnail(size, tiles);
  } else if (goal == StandardGoal::kFirst) {
    std::iota(tiles.begin(), tiles.end(), 0);
  } else {
    std::iota(tiles.begin(), tiles.end() - 1, 1);
  }
  return {size, tiles};
}

Goal::Goal(Size size, std::span<const uint32_t> cells)
    : size_(size), cells_(cells.begin(), cells.end()) {
  // Without open cells or repeated numbers, a number that is out of range is a typing error.
  std::vector<uint32_t> sorted(cells.begin(), cells.end());
  std::ranges::sort(sorted);
  const bool is_distinct =
      std::ranges::count(cells, kOpen) == 0 && std::ranges::adjacent_find(sorted) == sorted.end();
  static_cast<void>(Board(size, FillOpenCells(cells),
                          is_distinct ? Numbering::kDistinct : Numbering::kMayRepeat));
  allows_repeats_ = !is_distinct;
  Survey();
}

Goal::Goal(const Board& board) : size_(board.size()), cells_(board.tiles()) {
  Survey();
  allows_repeats_ = !is_board_;
}

Goal::Goal(Size size, StandardGoal standard)
    : size_(size), cells_(SolvedBoard(size, standard).tiles()) {
  if (std::ranges::count(kStandardBoards, standard) > 0) {
    blank_home_ = std::ranges::find(cells_, 0) - cells_.begin();
    return;
  }
  if (standard == StandardGoal::kTopRow) {
    std::fill(cells_.begin() + size.width, cells_.end(), kOpen);
  } else {
    classes_.resize(size.cells());
    for (int cell = 0; cell + 1 < size.cells(); ++cell) {
      classes_[cell + 1] = cells_[cell] =
          StandardClass(standard, size.Column(cell), size.Row(cell));
    }
  }
  Survey();
}

void Goal::Survey() {
  const int open_cells = std::ranges::count(cells_, kOpen);
  // A lone open cell is the only place for a blank that has no other.
  if (open_cells == 1 && std::ranges::count(cells_, 0) == 0) std::ranges::replace(cells_, kOpen, 0);
  const auto blank = std::ranges::find(cells_, 0);
  if (blank != cells_.end()) blank_home_ = blank - cells_.begin();
  is_board_ = std::ranges::count(cells_, kOpen) == 0 && !HasRepeats(cells_);
}

void Goal::CheckFit(const Board& board) const {
  if (board.size() != size_) {
    throw InvalidBoard(fmt::format("the goal is {} but the board is {}; give both the same shape",
                                   size_.ToString(), board.size().ToString()));
  }
  const std::vector<Tile>& tiles = board.tiles();
  if (!allows_repeats_) {
    if (std::ranges::max(tiles) < tiles.size() && !HasRepeats(tiles)) return;
    static_cast<void>(Board(size_, std::vector<uint32_t>(tiles.begin(), tiles.end())));
  }
  std::vector<int> spare(std::ranges::max(tiles) + 1);
  for (const Tile tile : tiles) ++spare[tile];
  for (const Tile tile : cells_) {
    if (tile == kOpen || (tile < spare.size() && --spare[tile] >= 0)) continue;
    throw InvalidBoard(fmt::format(
        "the goal has {} of tile {} but the board has {}; the board must hold the goal's tiles",
        std::ranges::count(cells_, tile), tile, std::ranges::count(tiles, tile)));
  }
}

bool Goal::IsReached(const Board& board) const {
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    if (!Accepts(cell, board.tiles()[cell])) return false;
  }
  return true;
}

Board Goal::Example() const {
  if (!classes_.empty()) return SolvedBoard(size_);
  return {size_, FillOpenCells(std::vector<uint32_t>(cells_.begin(), cells_.end())),
          Numbering::kMayRepeat};
}

bool IsSolvable(const Board& board, const Goal& goal) {
  return IsSolvable(ToPosition(board, goal));
}

bool Solves(Board board, std::span<const Move> moves, const Goal& goal, Checkpoint checkpoint) {
  return Replay(board, moves, checkpoint) == moves.size() && goal.IsReached(board);
}

}  // namespace puzzle
