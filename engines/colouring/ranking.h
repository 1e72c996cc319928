// Numbers the nodes of a colouring's graph, which gives each its entry in a table.
//
// Each side has a range of entries, ordered by the arrangement of the tiles and then by place. So a
// blank that moves among tiles of one colour stays within a cache line. An arrangement is numbered
// colour by colour, in the combinatorial number system. If a colour's tiles stand on the
// cells p1 < p2 < p3, counting only cells that earlier colours left, its digit is
// C(p1, 1) + C(p2, 2) + C(p3, 3). The colour with the most tiles comes last, and needs no digit.
//
//     b a b c a   a is on 1 and 4 of five cells, so its digit is C(1, 1) + C(4, 2) = 7 of 10.
//     b   b c     c is on 2 of the three that are left, so its digit is 2 of 3. In all: 7 * 3 + 2.
#pragma once

#include "engines/colouring/graph.h"

namespace puzzle::colouring {

// Entries must be fewer than this, since the kernel compares them as signed numbers.
inline constexpr double kMaxEntries = 2e9;

// About how many entries the table of `colouring` has.
double CountEntries(const Colouring& colouring);

struct Ranking {
  struct Digit {
    Colour colour;
    int tiles;
    int cells;  // Those that earlier colours have left.
  };

  // The colouring must have at most kMaxEntries.
  explicit Ranking(const Graph& graph);

  struct Side {
    uint32_t begin, end;  // Its entries. They begin on a word.
    // For each tile of each digit: what it adds to the entry, by its cell among those left.
    std::vector<std::array<uint32_t, kMaxCells>> terms;
  };

  size_t bytes() const { return (sides[1].end + size_t{63}) / 64 * 8; }

  std::vector<Digit> digits;
  Digit last;
  std::array<Side, 2> sides;
};

// A table as the nodes of a problem see it.
struct View {
  // `map` takes the problem's `colours` to the table's. The ranking must outlive the view.
  View(const Ranking& ranking, const ColourMap& map, int colours);

  const Ranking* ranking;
  // The problem's colours that make up each digit, one digit after another. Each is given by the
  // planes that a board of nothing else would have, inverted.
  std::vector<std::array<CellSet, kMaxPlanes>> members;
  std::vector<int> member_counts;
};

}  // namespace puzzle::colouring
