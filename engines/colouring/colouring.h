// A puzzle in which tiles of one colour are alike. It describes a problem, and also each of the
// simpler puzzles, with fewer colours, whose distances are lower bounds for that problem.
#pragma once

#include <array>
#include <string>

#include "engines/puzzle/metric.h"
#include "engines/puzzle/position.h"

namespace puzzle::colouring {

inline constexpr int kMaxCells = 32;

// Bit c stands for cell c.
using CellSet = uint32_t;
constexpr CellSet Only(int cell) { return CellSet{1} << cell; }

// The blank has colour 0, and tiles have the colours from 1.
using Colour = uint8_t;
using ColourMap = std::array<Colour, kMaxCells>;

// The map that merges no colours.
inline ColourMap SameColours() {
  ColourMap map;
  std::iota(map.begin(), map.end(), 0);
  return map;
}

// Only solutions of one kind count, its ending. In slides they end with a slide along a row. In
// tiles they leave the blank on one colour of a chessboard. Both sides must be at least 2. It is a
// plain value that may be copied as bytes.
struct Colouring {
  static constexpr Colour kOpen = 0xff;

  Size size;
  CellSet blank_homes = 0;  // The blank may end on any of these.
  Metric metric = Metric::kTiles;
  uint8_t colours = 0;  // With the blank's.
  // The colour that each cell needs, or kOpen. Colours are numbered as they first appear here.
  ColourMap goal{};
  std::array<uint8_t, kMaxCells> counts{};  // The tiles of each colour.

  // The orders that the tiles can be in.
  double Arrangements() const;

  // The puzzle in which each colour c has become map[c]. This also renumbers the values of `map`,
  // which must keep the blank apart, to the colours of the result.
  Colouring Merged(ColourMap& map) const;

  // The goal with letters for colours, 0 for the blank and _ for open cells: "0aa-bbb-___".
  std::string Drawing() const;

  friend bool operator==(const Colouring&, const Colouring&) = default;

  template <typename State>
  friend State AbslHashValue(State state, const Colouring& c) {
    return State::combine(std::move(state), c.size.width, c.blank_homes, c.metric, c.goal);
  }
};

// A position as a problem with one ending.
struct Ending {
  Colouring colouring;
  ColourMap cells;     // The colour on each cell.
  bool is_transposed;  // If so, its moves must be transposed to be those of the position.
};

// One or two endings, of which every shortest solution of `position` has one. A solution that ends
// along a column ends along a row of the transposed board.
std::vector<Ending> EndingsOf(const Position& position, Metric metric);

}  // namespace puzzle::colouring
