// What a board must look like to count as solved, and which boards can get there.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engines/puzzle/board.h"
#include "engines/puzzle/metric.h"

namespace puzzle {

// The goals that exist for every size. The first three are boards. In the rest, a tile must stand
// on a cell of the same class as its cell in kLast, and the drawings show the classes.
enum class StandardGoal {
  kLast,          // 1 2 3/4 5 6/7 8 0
  kFirst,         // 0 1 2/3 4 5/6 7 8
  kSnail,         // 1 2 3/8 0 4/7 6 5
  kRows,          // a a a/b b b/c c 0
  kFringe,        // a a a/a b b/a b 0
  kSplitFringe,   // a a a/b c c/b d 0
  kDiagonals,     // a b c/b c d/c d 0
  kCheckerboard,  // a b a/b a b/a b 0
  kTopRow,        // 1 2 3/* * */* * *
};

inline constexpr std::array<std::string_view, 9> kGoalNames = {
    "last",         "first",     "snail",        "rows",   "fringe",
    "split-fringe", "diagonals", "checkerboard", "top-row"};
inline constexpr std::array kStandardBoards = {StandardGoal::kLast, StandardGoal::kFirst,
                                               StandardGoal::kSnail};

// The goal itself if it is a board, and else kLast. Throws InvalidBoard if a side is out of range.
Board SolvedBoard(Size size, StandardGoal goal = StandardGoal::kLast);

// Each cell needs a tile of one class, or the blank, or is open. A plain value.
class Goal {
 public:
  // An open cell takes any tile, or the blank if no cell needs that.
  static constexpr Tile kOpen = 0xffff;

  // Tiles with one number are a class. These two throw InvalidBoard.
  Goal(Size size, std::span<const uint32_t> cells);
  Goal(Size size, StandardGoal standard);
  Goal(const Board& board);  // NOLINT(google-explicit-constructor)

  Size size() const { return size_; }
  // The class that each cell needs, in reading order. The blank's class is 0.
  const std::vector<Tile>& cells() const { return cells_; }
  Tile ClassOf(Tile tile) const { return classes_.empty() ? tile : classes_[tile]; }
  // The blank's cell, unless it may end on any that is open.
  std::optional<int> blank_home() const { return blank_home_; }
  // Whether it has a cell for each tile, so that just one board reaches it.
  bool is_board() const { return is_board_; }
  // Whether it was given with open cells or repeated numbers. Only then may a board repeat any.
  bool allows_repeats() const { return allows_repeats_; }

  // Throws InvalidBoard unless `board` has the size and the tiles for this goal. All that follows,
  // here and elsewhere, takes only boards that fit their goals.
  void CheckFit(const Board& board) const;

  // Whether `tile` may stand on `cell`.
  bool Accepts(int cell, Tile tile) const {
    return cells_[cell] == kOpen || cells_[cell] == ClassOf(tile);
  }
  bool IsReached(const Board& board) const;

  // A board that has reached it. Open cells get the least unused numbers, and then the blank.
  Board Example() const;

  // Like a board's, with * for an open cell.
  std::string ToString() const { return CellsToString(size_, cells_); }

  friend bool operator==(const Goal&, const Goal&) = default;

 private:
  void Survey();

  Size size_;
  std::vector<Tile> cells_;
  std::vector<Tile> classes_;  // By tile. Empty if each tile's number is its class.
  std::optional<int> blank_home_;
  bool is_board_ = true;
  bool allows_repeats_ = false;
};

// A move changes the distance to the goal by at most one. This returns 2 if it always does change
// it, so that the lengths of a board's solutions are all odd or all even, and otherwise 1.
inline int LengthStep(Metric metric, const Goal& goal) {
  // A single tile's move takes the blank to the other colour of a chessboard.
  return metric == Metric::kTiles && goal.blank_home() ? 2 : 1;
}

// Whether any moves lead from `board` to `goal`.
bool IsSolvable(const Board& board, const Goal& goal);

// Whether every move is legal and they lead from `board` to `goal`.
bool Solves(Board board, std::span<const Move> moves, const Goal& goal,
            Checkpoint checkpoint = NoCheckpoint);

}  // namespace puzzle
