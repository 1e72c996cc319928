// A board as users see it: numbered tiles, and 0 for the blank.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "engines/puzzle/metric.h"

namespace puzzle {

using Tile = uint16_t;

// Why some numbers are not a board. The message names the cause and the fix.
class InvalidBoard : public std::invalid_argument {
 public:
  explicit InvalidBoard(const std::string& message, int cell = -1)
      : std::invalid_argument(message), cell_(cell) {}

  // The first cell at fault, or -1 if the size is.
  int cell() const { return cell_; }

 private:
  int cell_;
};

// Throws InvalidBoard unless both sides run from 1 to kMaxSide.
Size CheckedSize(int64_t width, int64_t height);

inline constexpr Tile kMaxTile = kMaxSide * kMaxSide - 1;

enum class Numbering {
  kDistinct,   // Each of 0 to cells - 1 appears once.
  kMayRepeat,  // 0 appears once, and the tiles have any numbers up to kMaxTile.
};

// Always holds one blank. A plain value: const access is thread-safe.
class Board {
 public:
  // Takes the tiles in reading order. Throws InvalidBoard.
  Board(Size size, std::span<const uint32_t> tiles, Numbering numbering = Numbering::kDistinct);

  Size size() const { return size_; }
  const std::vector<Tile>& tiles() const { return tiles_; }
  int blank() const { return blank_; }  // The blank's cell.

  // Makes one move. False, with nothing changed, if the blank would leave the board.
  bool Slide(Move move);

  // `push` must be legal.
  void Slide(Push push) {
    while (push.tiles-- > 0) Slide(push.move);
  }
  // The tile at the far end of `push`, which must be legal.
  Tile TileOf(Push push) const { return tiles_[blank_ + push.tiles * size_.Step(push.move)]; }

  // Makes moves up to the first illegal one, and returns how many it made.
  size_t Replay(std::span<const Move> moves);

  // "1 0 3/4 2 5/7 8 6". A single row states its size: "3x1:1 0 2".
  std::string ToString() const;

  friend bool operator==(const Board&, const Board&) = default;

 private:
  Size size_;
  std::vector<Tile> tiles_;
  int blank_ = 0;
};

// Whether any number appears twice. All must be at most kMaxTile.
bool HasRepeats(std::span<const Tile> tiles);

// The different orders that `items` have. It is exact up to 10^11.
double CountArrangements(std::vector<Tile> items);

// Writes cells as Board::ToString does, with * for any above kMaxTile.
std::string CellsToString(Size size, std::span<const Tile> cells);

// Long work calls this about every millisecond, so that its caller can pause it, or end it by
// throwing.
using Checkpoint = absl::FunctionRef<void()>;
inline void NoCheckpoint() {}

// Board::Replay, for millions of moves.
size_t Replay(Board& board, std::span<const Move> moves, Checkpoint checkpoint);

}  // namespace puzzle
