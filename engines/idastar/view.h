// A view is one way to bound a board's distance: a partition's table, read through a symmetry.
#pragma once

#include <absl/container/inlined_vector.h>

#include "engines/patterns/automaton.h"
#include "engines/patterns/pattern_table.h"
#include "engines/puzzle/position.h"

namespace puzzle::idastar {

using patterns::Automaton, patterns::CohortIndex, patterns::kMaxPatterns, patterns::Pattern;

inline constexpr int kMaxViews = 4;  // One search reads at most this many.

// It is a plain value. What its table points to must outlive it.
struct View {
  patterns::PatternTable table;
  Symmetry symmetry;

  const std::vector<Pattern>& patterns() const { return table.layout->patterns(); }
  Size size() const { return table.layout->size(); }
};

// Holds all that a search knows of a board in one view. Cells are those of the mirrored board.
//
//     summary:        | 31..20 heuristic | ... | 8..7 residue 1 | 6..5 residue 0 | 4..0 blank |
//     placements[p]:  | ... | cell of tile 2 | cell of tile 1 | cell of tile 0 |
//
// The heuristic is the sum of the patterns' distances, and residue p is pattern p's distance modulo
// 4. Each tile's cell takes a slot of SlotBits bits, and the slots without a tile are all ones.
struct ViewState {
  static constexpr int kResidueShift = 5;
  static constexpr int kHeuristicShift = 20;

  static constexpr int SlotBits(Size size) { return CohortIndex::IsDirect(size) ? 4 : 5; }

  View view;
  uint32_t summary = 0;
  std::array<uint32_t, kMaxPatterns> placements{};

  int heuristic() const { return static_cast<int>(summary >> kHeuristicShift); }

  // Makes a legal move, with one read of the table. This is the specification of lookup-inl.h.
  void Slide(Move move);
};

using ViewStates = absl::InlinedVector<ViewState, kMaxViews>;

// Looks a solvable position up in each view, which takes some microseconds.
ViewStates LookUp(const Position& position, std::span<const View> views);

// Reads a shortest solution straight from a table whose one pattern holds every tile.
Moves ReadSolution(const Position& position, const patterns::PatternTable& table);

// Writes the distance of the position, and that after each legal move, from such a table.
void ReadDistances(const Position& position, const patterns::PatternTable& table,
                   std::span<const Move> moves, uint32_t* distances);

}  // namespace puzzle::idastar
