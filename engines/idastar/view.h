// One way to bound a board's distance: a partition's table, read through a symmetry of the goal.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engines/patterns/pattern_table.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// A plain value. What its table points to must outlive it.
struct View {
  PatternTable table;
  Symmetry symmetry;

  int patterns() const { return static_cast<int>(table.layout->patterns().size()); }
};

// All that a search keeps of a board for one view: a summary word, then a word for each pattern.
//
// A pattern's word has a field for the cell of each of its tiles, in the mirrored board. The
// summary has the blank's cell, from kResidueShift each pattern's distance modulo 4, and from
// kEstimateShift the sum of those distances.
struct ViewState {
  static constexpr int kResidueShift = 5;
  static constexpr int kEstimateShift = 20;

  static constexpr int FieldBits(Size size) { return CohortIndex::IsDirect(size) ? 4 : 5; }

  uint32_t summary = 0;
  std::array<uint32_t, kMaxPatterns> patterns{};

  int estimate() const { return static_cast<int>(summary >> kEstimateShift); }
};

// Looks a solvable position up in each view, which takes some microseconds, and writes as many
// states.
void LookUp(const Position& position, std::span<const View> views, ViewState* states);

// A shortest solution, read straight from a table whose one pattern holds every tile.
Moves ReadSolution(const Position& position, const PatternTable& table);

}  // namespace puzzle
