#include "engines/idastar/view.h"

#include "engines/patterns/distance_walk.h"

namespace puzzle::idastar {
namespace {

using patterns::CellSet, patterns::DistanceWalk, patterns::Placement;

DistanceWalk StartWalk(const PieceCells& board, const View& view, int p) {
  const MirroredPattern& pattern = view.layout->patterns[p];
  return {view.Table(p), pattern.Place(board), pattern.image[board.blank()]};
}

}  // namespace

PieceCells::PieceCells(const Position& position)
    : size(position.size), blank_home(position.blank_home) {
  for (int cell = 0; cell < size.cells(); ++cell) cells[position.cells[cell]] = cell;
}

int PieceCells::Slide(Move move) {
  const auto tile = std::ranges::find(cells, blank() + size.Step(move));
  std::swap(*tile, cells[blank_home]);
  return static_cast<int>(tile - cells.begin());
}

Placement MirroredPattern::Place(const PieceCells& board) const {
  Placement placement;
  for (int tile = 0; tile < tiles; ++tile) {
    placement.Put(tile, image[board.cells[pieces[tile]]]);
  }
  return placement;
}

ViewLayout::ViewLayout(const patterns::Partition& partition,
                       absl::FunctionRef<const Pattern&(const patterns::PatternShape&)> find) {
  const Size size = partition.size();
  for (const CellSet homes : partition.patterns()) {
    const auto [shape, symmetry] =
        patterns::PatternShape::Least(size, homes, partition.blank_home());
    MirroredPattern mirrored{.pattern = &find(shape), .tiles = std::popcount(homes)};
    symmetry.ForEachCell(size, [&](int cell, int image) { mirrored.image[cell] = image; });
    for (int tile = 0; tile < mirrored.tiles; ++tile) {
      const int piece = symmetry.Inverse().Apply(size, mirrored.pattern->home().cell(tile));
      mirrored.pieces[tile] = piece;
      pattern_of[piece] = patterns.size();
    }
    patterns.push_back(mirrored);
  }
}

void ViewState::Update(const PieceCells& board, int tile) {
  const int p = view.layout->pattern_of[tile];
  const MirroredPattern& pattern = view.layout->patterns[p];
  const int distance =
      view.Table(p).DistanceAfter(distances[p], pattern.Place(board), pattern.image[board.blank()]);
  heuristic += distance - std::exchange(distances[p], distance);
}

ViewStates LookUp(const PieceCells& board, std::span<const View> views) {
  absl::InlinedVector<DistanceWalk, kMaxPatterns> walks;
  for (const View& view : views) {
    for (int p = 0; p < view.pattern_count(); ++p) walks.push_back(StartWalk(board, view, p));
  }
  patterns::FinishWalks(walks);
  ViewStates states;
  const DistanceWalk* walk = walks.data();
  for (const View& view : views) {
    ViewState& state = states.emplace_back(ViewState{view});
    for (int p = 0; p < view.pattern_count(); ++p) {
      state.heuristic += state.distances[p] = walk++->moves();
    }
  }
  return states;
}

void ReadDistances(PieceCells board, const View& view, std::span<const Move> moves,
                   uint32_t* distances) {
  ViewState state = LookUp(board, {&view, 1}).front();
  *distances = state.heuristic;
  for (const Move move : moves) {
    state.Update(board, board.Slide(move));
    *++distances = state.heuristic;
  }
}

Moves ReadSolution(const PieceCells& board, const View& view) {
  constexpr int kHardest4x2 = 36;
  const CellBytes& image = view.layout->patterns.front().image;
  CellBytes original;
  for (int cell = 0; cell < board.size.cells(); ++cell) original[image[cell]] = cell;
  int blank = board.blank();
  Moves moves;
  moves.reserve(kHardest4x2);
  for (DistanceWalk walk = StartWalk(board, view, 0); !walk.done();) {
    if (!walk.Step()) continue;
    // The four moves are in the order of their steps: -width, -1, 1, width.
    const int next = original[walk.blank()];
    const int step = next - std::exchange(blank, next);
    moves.push_back(static_cast<Move>((step >= -1) + (step >= 1) + (step > 1)));
  }
  return moves;
}

}  // namespace puzzle::idastar
