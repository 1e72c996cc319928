// The geometry of a board: its size, the moves across it, and its symmetries.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace puzzle {

inline constexpr int kMaxSide = 100;
// The most moves in a solution or a game. At one byte a move, they fit a gRPC message.
inline constexpr size_t kMaxMoves = 4'000'000;

// The way that the blank goes. The tile that it swaps with goes the opposite way.
enum class Move : uint8_t { kUp, kLeft, kRight, kDown };
using Moves = std::vector<Move>;

inline constexpr std::array kMoves = {Move::kUp, Move::kLeft, Move::kRight, Move::kDown};
inline constexpr std::string_view kMoveLetters = "ULRD";

constexpr Move Opposite(Move move) { return static_cast<Move>(3 - static_cast<int>(move)); }
constexpr bool IsVertical(Move move) { return move == Move::kUp || move == Move::kDown; }
constexpr char Letter(Move move) { return kMoveLetters[static_cast<int>(move)]; }

// A set of moves has the bit of each.
using MoveSet = uint8_t;
constexpr MoveSet Bit(Move move) { return 1 << static_cast<int>(move); }

// The move for U, L, R or D; nothing for any other character. A lookup spares a branch a letter.
inline std::optional<Move> MoveFromLetter(char letter) {
  static constexpr auto kByLetter = [] {
    std::array<std::optional<Move>, 256> moves;
    for (const Move move : kMoves) moves[Letter(move)] = move;
    return moves;
  }();
  return kByLetter[static_cast<uint8_t>(letter)];
}

// The moves that undo `moves`.
inline Moves Reversed(Moves moves) {
  std::ranges::reverse(moves);
  std::ranges::transform(moves, moves.begin(), Opposite);
  return moves;
}

inline std::string Letters(std::span<const Move> moves) {
  std::string letters(moves.size(), ' ');
  for (size_t i = 0; i < moves.size(); ++i) letters[i] = Letter(moves[i]);
  return letters;
}

// The reverse of Letters. It stops at the first character that is not U, L, R or D.
inline Moves ParseLetters(std::string_view letters) {
  Moves moves(std::find_if_not(letters.begin(), letters.end(), MoveFromLetter) - letters.begin());
  for (size_t i = 0; i < moves.size(); ++i) moves[i] = *MoveFromLetter(letters[i]);
  return moves;
}

// Cells are numbered from 0 in reading order.
struct Size {
  int width = 0;
  int height = 0;

  constexpr int cells() const { return width * height; }
  constexpr int Row(int cell) const { return cell / width; }
  constexpr int Column(int cell) const { return cell % width; }

  // What `move` adds to the blank's cell.
  constexpr int Step(Move move) const {
    return std::array{-width, -1, 1, width}[static_cast<int>(move)];
  }

  // The cell that `move` leads to from `cell`, or -1 past the edge.
  constexpr int Neighbor(int cell, Move move) const {
    const int next = cell + Step(move);
    const bool inside = next >= 0 && next < cells() && (IsVertical(move) || Row(next) == Row(cell));
    return inside ? next : -1;
  }

  // The moves that keep a blank at `cell` on the board.
  constexpr MoveSet LegalMoves(int cell) const {
    return (cell >= width) * Bit(Move::kUp) | (Column(cell) > 0) * Bit(Move::kLeft) |
           (Column(cell) + 1 < width) * Bit(Move::kRight) |
           (cell + width < cells()) * Bit(Move::kDown);
  }

  // Moves between two cells on an empty board.
  int Distance(int a, int b) const {
    return std::abs(Row(a) - Row(b)) + std::abs(Column(a) - Column(b));
  }

  // "4x3": width, then height.
  std::string ToString() const { return std::to_string(width) + "x" + std::to_string(height); }

  friend constexpr auto operator<=>(Size, Size) = default;
};

// One of the eight ways to mirror and turn a board: the flips first, then the transposition.
struct Symmetry {
  bool flip_rows = false;     // Top to bottom.
  bool flip_columns = false;  // Left to right.
  bool transpose = false;

  // All eight, the identity first.
  static constexpr std::array<Symmetry, 8> All() {
    std::array<Symmetry, 8> all;
    for (int i = 0; i < 8; ++i) all[i] = {(i & 1) != 0, (i & 2) != 0, (i & 4) != 0};
    return all;
  }

  // Those that keep a board's size, the identity first: all eight for a square, and else four.
  static std::vector<Symmetry> Keeping(Size size) {
    const std::array all = All();
    return {all.begin(), size.width == size.height ? all.end() : all.begin() + all.size() / 2};
  }

  constexpr Symmetry Inverse() const {
    return transpose ? Symmetry{flip_columns, flip_rows, true} : *this;
  }

  constexpr Size Apply(Size size) const { return transpose ? Size{size.height, size.width} : size; }

  // Where `cell` of a board of `size` lands.
  constexpr int Apply(Size size, int cell) const {
    const int row = flip_rows ? size.height - 1 - size.Row(cell) : size.Row(cell);
    const int column = flip_columns ? size.width - 1 - size.Column(cell) : size.Column(cell);
    return transpose ? column * size.height + row : row * size.width + column;
  }

  // Calls use(cell, Apply(size, cell)) for each cell, without a division.
  void ForEachCell(Size size, const auto& use) const {
    const int across = (flip_columns ? -1 : 1) * (transpose ? size.height : 1);
    const int down = (flip_rows ? -1 : 1) * (transpose ? 1 : size.width);
    for (int cell = 0, start = Apply(size, 0); cell < size.cells(); start += down) {
      for (int column = 0; column < size.width; ++column) use(cell++, start + column * across);
    }
  }

  constexpr Move Apply(Move move) const {
    if (IsVertical(move) ? flip_rows : flip_columns) move = Opposite(move);
    return transpose ? static_cast<Move>(static_cast<int>(move) ^ 1) : move;
  }

  // Maps each of `moves` in place. A byte that is no move stays as it is, for a replay to reject.
  void ApplyToEach(std::span<Move> moves) const {
    const std::array image = {Apply(kMoves[0]), Apply(kMoves[1]), Apply(kMoves[2]),
                              Apply(kMoves[3])};
    for (Move& move : moves) move = move <= kMoves.back() ? image[static_cast<int>(move)] : move;
  }
};

}  // namespace puzzle
