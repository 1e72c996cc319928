#include "engines/puzzle/board.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <iterator>

namespace puzzle {
namespace {

std::string Name(size_t tile) { return tile == 0 ? "the blank (0)" : fmt::format("tile {}", tile); }

// Explains why `cell`, which repeats a tile or is out of range, spoils the board.
InvalidBoard Misfit(Size size, std::span<const uint32_t> tiles, int cell) {
  std::vector<int> count(tiles.size());
  for (const uint32_t tile : tiles) {
    if (tile < count.size()) ++count[tile];
  }
  const uint32_t tile = tiles[cell];
  const std::string fault = tile >= count.size() ? "is out of range"
                            : count[tile] == 2   ? "appears twice"
                                                 : fmt::format("appears {} times", count[tile]);
  return InvalidBoard(
      fmt::format("{} {} and {} is missing; a {} board holds each of 0 to {} once, with 0 for the "
                  "blank",
                  Name(tile), fault, Name(std::ranges::find(count, 0) - count.begin()),
                  size.ToString(), size.cells() - 1),
      cell);
}

void CheckRepeating(std::span<const uint32_t> tiles) {
  if (const auto highest = std::ranges::max_element(tiles); *highest > kMaxTile) {
    throw InvalidBoard(
        fmt::format("tile {} is out of range; numbers run up to {}", *highest, kMaxTile),
        highest - tiles.begin());
  }
  if (const int blanks = std::ranges::count(tiles, 0); blanks != 1) {
    throw InvalidBoard(fmt::format("there are {} blanks; write one 0 for the blank", blanks));
  }
}

}  // namespace

Size CheckedSize(int64_t width, int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide) {
    throw InvalidBoard(fmt::format("the size is {}x{}; width and height must each be from 1 to {}",
                                   width, height, kMaxSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Board::Board(Size size, std::span<const uint32_t> tiles, Numbering numbering)
    : size_(CheckedSize(size.width, size.height)) {
  const int cells = size.cells();
  if (std::ssize(tiles) != cells) {
    throw InvalidBoard(
        fmt::format("a {} board has {} cells, not {}; give every tile, and 0 for the blank",
                    size.ToString(), cells, tiles.size()));
  }
  tiles_.resize(cells);  // First marks the tiles seen.
  for (int cell = 0; cell < cells && numbering == Numbering::kDistinct; ++cell) {
    if (tiles[cell] >= tiles.size() || tiles_[tiles[cell]]++ != 0) throw Misfit(size, tiles, cell);
  }
  if (numbering == Numbering::kMayRepeat) CheckRepeating(tiles);
  blank_ = std::ranges::find(tiles, 0) - tiles.begin();
  std::ranges::copy(tiles, tiles_.begin());
}

bool Board::Slide(Move move) { return Replay({&move, 1}) == 1; }

size_t Board::Replay(std::span<const Move> moves) {
  // Tracks the column, and looks each move up, to spare a division and a branch on every move.
  constexpr std::array kAcross = {0, -1, 1, 0};
  const std::array steps = {-size_.width, -1, 1, size_.width};
  int column = size_.Column(blank_);
  size_t made = 0;
  for (; made < moves.size(); ++made) {
    const auto move = static_cast<size_t>(moves[made]);
    if (move >= kMoves.size()) break;
    const int next = blank_ + steps[move];
    column += kAcross[move];
    if (next < 0 || next >= size_.cells() || column < 0 || column >= size_.width) break;
    tiles_[blank_] = tiles_[next];
    blank_ = next;
  }
  tiles_[blank_] = 0;
  return made;
}

std::string Board::ToString() const { return CellsToString(size_, tiles_); }

bool HasRepeats(std::span<const Tile> tiles) {
  std::bitset<kMaxTile + 1> seen;
  for (const Tile tile : tiles) {
    if (seen[tile]) return true;
    seen[tile] = true;
  }
  return false;
}

double CountArrangements(std::vector<Tile> items) {
  std::ranges::sort(items);
  double count = 1;
  for (size_t i = 1, repeats = 1; i < items.size(); ++i) {
    repeats = items[i] == items[i - 1] ? repeats + 1 : 1;
    count = count * (i + 1) / repeats;
  }
  return count;
}

std::string CellsToString(Size size, std::span<const Tile> cells) {
  std::string text = size.height == 1 ? size.ToString() + ":" : "";
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell > 0) text += size.Column(cell) == 0 ? '/' : ' ';
    text += cells[cell] > kMaxTile ? "*" : fmt::format_int(cells[cell]).c_str();
  }
  return text;
}

size_t Replay(Board& board, std::span<const Move> moves, Checkpoint checkpoint) {
  constexpr size_t kChunk = 1 << 16;
  size_t made = 0;
  for (; moves.size() - made > kChunk; checkpoint()) {
    const size_t legal = board.Replay(moves.subspan(made, kChunk));
    made += legal;
    if (legal < kChunk) return made;
  }
  return made + board.Replay(moves.subspan(made));
}

}  // namespace puzzle
