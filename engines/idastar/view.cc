#include "engines/idastar/view.h"

#include <algorithm>

#include "engines/patterns/descent.h"

namespace puzzle {
namespace {

// The cell of each piece.
using Whereabouts = std::array<uint8_t, kMaxTableCells>;

Whereabouts Locate(const Position& position, Symmetry symmetry) {
  const Size size = position.size;
  Whereabouts image;
  for (int cell = 0; cell < size.cells(); ++cell) image[cell] = symmetry.Apply(size, cell);
  Whereabouts cells{};
  for (int cell = 0; cell < size.cells(); ++cell) cells[image[position.cells[cell]]] = image[cell];
  return cells;
}

Placement Place(const Pattern& pattern, const Whereabouts& cells) {
  Placement placement;
  for (int tile = 0; tile < pattern.tiles; ++tile) {
    placement.Put(tile, cells[pattern.home.cell(tile)]);
  }
  return placement;
}

// The fields of tiles that the pattern lacks are all ones.
uint32_t Pack(const Placement& placement, Size size) {
  const int bits = ViewState::FieldBits(size);
  uint32_t word = 0;
  for (int tile = 0; tile < MaxPatternTiles(size); ++tile) {
    word |= (placement.cell(tile) & ((1u << bits) - 1)) << bits * tile;
  }
  return word;
}

void LookUpTogether(const Position& position, std::span<const View> views, ViewState* states,
                    std::span<Descent> descents) {
  auto descent = descents.begin();
  for (size_t v = 0; v < views.size(); ++v) {
    const PatternTable& table = views[v].table;
    const Whereabouts cells = Locate(position, views[v].symmetry);
    const int blank = cells[position.blank_home];
    states[v].summary = blank;
    for (int p = 0; p < views[v].patterns(); ++p) {
      const Pattern& pattern = table.layout->patterns()[p];
      const Placement placement = Place(pattern, cells);
      states[v].patterns[p] = Pack(placement, position.size);
      *descent++ = Descent(table, pattern, placement, blank);
    }
  }
  FinishDescents({descents.begin(), descent});
  descent = descents.begin();
  for (size_t v = 0; v < views.size(); ++v) {
    for (int p = 0; p < views[v].patterns(); ++p) {
      const uint32_t distance = descent++->moves();
      states[v].summary += distance << ViewState::kEstimateShift |
                           distance % 4 << (ViewState::kResidueShift + 2 * p);
    }
  }
}

}  // namespace

void LookUp(const Position& position, std::span<const View> views, ViewState* states) {
  constexpr size_t kTogether = 2;
  std::array<Descent, kTogether * kMaxPatterns> descents;
  for (size_t first = 0; first < views.size(); first += kTogether) {
    const size_t count = std::min(kTogether, views.size() - first);
    LookUpTogether(position, views.subspan(first, count), states + first, descents);
  }
}

Moves ReadSolution(const Position& position, const PatternTable& table) {
  constexpr int kUsualMost = 36;  // The hardest 4x2.
  const Pattern& pattern = table.layout->patterns().front();
  const Whereabouts cells = Locate(position, {});
  int blank = cells[position.blank_home];
  Moves moves;
  moves.reserve(kUsualMost);
  for (Descent descent(table, pattern, Place(pattern, cells), blank); !descent.done();) {
    if (!descent.Step()) continue;
    // The four moves are in the order of their steps: -width, -1, 1, width.
    const int step = descent.blank() - std::exchange(blank, descent.blank());
    moves.push_back(static_cast<Move>((step >= -1) + (step >= 1) + (step > 1)));
  }
  return moves;
}

}  // namespace puzzle
