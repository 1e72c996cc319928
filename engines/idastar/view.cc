#include "engines/idastar/view.h"

#include "engines/patterns/distance_walk.h"

namespace puzzle::idastar {
namespace {

using patterns::DistanceWalk, patterns::Placement;
using CellOfEachPiece = std::array<uint8_t, patterns::kMaxTableCells>;

CellOfEachPiece FindPieces(const Position& position, Symmetry symmetry) {
  const Size size = position.size;
  CellOfEachPiece image;
  for (int cell = 0; cell < size.cells(); ++cell) image[cell] = symmetry.Apply(size, cell);
  CellOfEachPiece cells{};
  for (int cell = 0; cell < size.cells(); ++cell) cells[image[position.cells[cell]]] = image[cell];
  return cells;
}

Placement Place(const Pattern& pattern, const CellOfEachPiece& cells) {
  Placement placement;
  for (int tile = 0; tile < pattern.tiles; ++tile) {
    placement.Put(tile, cells[pattern.home.cell(tile)]);
  }
  return placement;
}

uint32_t Pack(const Placement& placement, int slot_bits) {
  uint32_t word = 0;
  for (int tile = 0; tile < 32 / slot_bits; ++tile) {
    word |= (placement.cell(tile) & ((1u << slot_bits) - 1)) << slot_bits * tile;
  }
  return word;
}

}  // namespace

void ViewState::Slide(Move move) {
  const int bits = SlotBits(view.size());
  const int old_blank = summary % (1 << kResidueShift);
  const int blank = old_blank + view.size().Step(view.symmetry.Apply(move));
  summary += blank - old_blank;
  for (size_t p = 0; p < view.patterns().size(); ++p) {
    const Pattern& pattern = view.patterns()[p];
    Placement placement;
    for (int tile = 0; tile < pattern.tiles; ++tile) {
      const int cell = (placements[p] >> bits * tile) % (1 << bits);
      placement.Put(tile, cell == blank ? old_blank : cell);
    }
    if ((placement.occupied() & patterns::Only(old_blank)) == 0) continue;  // No tile of it moved.
    placements[p] = Pack(placement, bits);

    // The distance has changed by one, and only one of the two candidates has this bit 1.
    const int bit = view.table.Read(view.table.Locate(pattern, placement, blank));
    const int shift = kResidueShift + 2 * p;
    const int residue = summary >> shift & 3;
    const int change = ((residue + 1) & 3) >> 1 == bit ? 1 : -1;
    summary ^= (residue ^ ((residue + change) & 3)) << shift;
    summary += change * (1 << kHeuristicShift);
  }
}

ViewStates LookUp(const Position& position, std::span<const View> views) {
  ViewStates states;
  absl::InlinedVector<DistanceWalk, 2 * kMaxPatterns> walks;
  for (const View& view : views) {
    const CellOfEachPiece cells = FindPieces(position, view.symmetry);
    ViewState& state = states.emplace_back(ViewState{view, cells[position.blank_home]});
    for (size_t p = 0; p < view.patterns().size(); ++p) {
      const Placement placement = Place(view.patterns()[p], cells);
      state.placements[p] = Pack(placement, ViewState::SlotBits(position.size));
      walks.emplace_back(view.table, view.patterns()[p], placement, cells[position.blank_home]);
    }
  }
  patterns::FinishWalks(walks);
  const DistanceWalk* walk = walks.data();
  for (ViewState& state : states) {
    for (size_t p = 0; p < state.view.patterns().size(); ++p) {
      const uint32_t distance = walk++->moves();
      state.summary += distance << ViewState::kHeuristicShift |
                       distance % 4 << (ViewState::kResidueShift + 2 * p);
    }
  }
  return states;
}

void ReadDistances(const Position& position, const patterns::PatternTable& table,
                   std::span<const Move> moves, uint32_t* distances) {
  const Pattern& pattern = table.layout->patterns().front();
  const CellOfEachPiece cells = FindPieces(position, {});
  Placement placement = Place(pattern, cells);
  int blank = cells[position.blank_home];
  DistanceWalk walk(table, pattern, placement, blank);
  patterns::FinishWalks({&walk, 1});
  uint32_t distance = *distances = walk.moves();
  CellOfEachPiece tile_in{};
  for (int tile = 0; tile < pattern.tiles; ++tile) tile_in[placement.cell(tile)] = tile;
  for (const Move move : moves) {
    const int from = position.size.Neighbor(blank, move);
    placement.Put(tile_in[blank] = tile_in[from], blank);
    blank = from;
    // An entry is bit 1 of the distance, in which one more and one less always differ.
    const uint32_t bit = table.Read(table.Locate(pattern, placement, blank));
    *++distances = distance = bit == ((distance + 1) >> 1 & 1) ? distance + 1 : distance - 1;
  }
}

Moves ReadSolution(const Position& position, const patterns::PatternTable& table) {
  constexpr int kHardest4x2 = 36;
  const Pattern& pattern = table.layout->patterns().front();
  const CellOfEachPiece cells = FindPieces(position, {});
  int blank = cells[position.blank_home];
  Moves moves;
  moves.reserve(kHardest4x2);
  for (DistanceWalk walk(table, pattern, Place(pattern, cells), blank); !walk.done();) {
    if (!walk.Step()) continue;
    // The four moves are in the order of their steps: -width, -1, 1, width.
    const int step = walk.blank() - std::exchange(blank, walk.blank());
    moves.push_back(static_cast<Move>((step >= -1) + (step >= 1) + (step > 1)));
  }
  return moves;
}

}  // namespace puzzle::idastar
