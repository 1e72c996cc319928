// Moves as people write them.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engines/puzzle/board.h"

namespace puzzle {

enum class Notation {
  kNumbers,  // The tiles to slide: "2 5 6".
  kBlank,    // The way that the blank goes: "DRD".
  kTile,     // The way that the tile goes: "ULU".
};

inline constexpr std::array<std::string_view, 3> kNotationNames = {"numbers", "blank", "tile"};

// The value of `Enum` that has `name`, given the names of all its values in order.
template <typename Enum>
std::optional<Enum> FindName(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(Enum(found - names.begin()));
}

// Why a text cannot be read as moves. The message names the cause and the fix, in plain ASCII.
class InvalidMoves : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// What a text of moves does to a board.
struct Play {
  Notation notation;
  Moves moves;          // Up to the first illegal one.
  Board reached;        // After those.
  std::string illegal;  // Why the next move is illegal; empty if all are legal.
};

// Reads tile numbers, or directions: letters or words in either case, or else arrows, each with an
// optional count ("R3" is "RRR"). White space, commas, semicolons, brackets and quotes only
// separate. Without a notation, directions must be legal in exactly one meaning. A number names the
// far tile of one of the metric's pushes. Throws InvalidMoves; an illegal move is a result, not an
// error.
Play ReadMoves(const Board& board, std::string_view text, std::optional<Notation> notation,
               Metric metric = Metric::kTiles, Checkpoint checkpoint = NoCheckpoint);

// Writes one number, or one letter with its count, for each of the metric's pushes: "R3D2L". The
// moves must be legal.
std::string WriteMoves(Board board, std::span<const Move> moves, Notation notation,
                       Metric metric = Metric::kTiles);

}  // namespace puzzle
