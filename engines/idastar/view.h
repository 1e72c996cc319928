// A view is one way to bound a board's distance: the sum of the distances of a partition's
// patterns.
#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include "engines/patterns/automaton.h"
#include "engines/patterns/partition.h"
#include "engines/patterns/pattern_table.h"
#include "engines/puzzle/position.h"

namespace puzzle::idastar {

using patterns::Automaton, patterns::CohortIndex, patterns::kMaxPatterns, patterns::Pattern;

inline constexpr int kMaxViews = 6;  // One search reads at most this many.

// Holds a byte for each cell or each piece, in the form of a vector.
struct alignas(64) CellBytes : std::array<uint8_t, patterns::kMaxTableCells> {};

// Holds a board as the cell of each piece. It is a plain value.
struct PieceCells {
  explicit PieceCells(const Position& position);

  int blank() const { return cells[blank_home]; }
  // Makes a legal move, and returns the tile that slides.
  int Slide(Move move);

  Size size;
  int blank_home;
  std::array<uint8_t, patterns::kMaxTableCells> cells{};
};

// Says how one pattern of a partition is looked up in the table of its mirror image.
struct MirroredPattern {
  CellBytes image;         // Each cell of the board lands here.
  const Pattern* pattern;  // This is the mirror image.
  int tiles;
  std::array<uint8_t, patterns::kMaxPatternTiles> pieces;  // These stand for its tiles.

  patterns::Placement Place(const PieceCells& board) const;
};

// Holds all of a view but its tables.
struct ViewLayout {
  // What `find` returns must outlive the layout.
  ViewLayout(const patterns::Partition& partition,
             absl::FunctionRef<const Pattern&(const patterns::PatternShape&)> find);

  CellBytes pattern_of{};  // Each tile is in this one of `patterns`.
  std::vector<MirroredPattern> patterns;
};

// It is a plain value. What it points to must outlive it.
struct View {
  const ViewLayout* layout;
  CohortIndex index;
  std::array<const uint8_t*, kMaxPatterns> tables;  // There is one for each pattern.

  int pattern_count() const { return static_cast<int>(layout->patterns.size()); }
  patterns::PatternTable Table(int p) const {
    return {layout->patterns[p].pattern, index, tables[p]};
  }
};

// Holds a board's distances in one view.
struct ViewState {
  View view;
  std::array<uint16_t, kMaxPatterns> distances{};
  int heuristic = 0;  // This is their sum.

  // Follows the slide of `tile` that has led to `board`, with one read of a table. This is the
  // specification of lookup-inl.h.
  void Update(const PieceCells& board, int tile);
};

using ViewStates = absl::InlinedVector<ViewState, 2>;

// Looks a solvable board up in each view, which takes some microseconds.
ViewStates LookUp(const PieceCells& board, std::span<const View> views);

// Reads a shortest solution straight from a view whose one pattern holds every tile.
Moves ReadSolution(const PieceCells& board, const View& view);

// Writes the distance of the board, and that after each legal move, from such a view.
void ReadDistances(PieceCells board, const View& view, std::span<const Move> moves,
                   uint32_t* distances);

}  // namespace puzzle::idastar
