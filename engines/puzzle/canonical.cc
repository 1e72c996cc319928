#include "engines/puzzle/canonical.h"

#include <algorithm>
#include <utility>

namespace puzzle {
namespace {

static_assert(Goal::kOpen == Position::kOpen);

// Names the goal's classes as Position does, after a symmetry.
class Naming {
 public:
  // `wanted(cell)` gives the class that a cell needs.
  Naming(Size size, Symmetry symmetry, const auto& wanted) : wanted_(size.cells()) {
    symmetry.ForEachCell(size, [&](int from, int to) { wanted_[to] = wanted(from); });
    NameClasses();
  }
  Naming(const Goal& goal, Symmetry symmetry)
      : Naming(goal.size(), symmetry, [&](int cell) { return goal.cells()[cell]; }) {}

  uint16_t Piece(Tile tile_class, bool is_blank) const {
    if (tile_class < names_.size() && names_[tile_class] != Goal::kOpen) return names_[tile_class];
    return is_blank ? last_open_ : first_open_;
  }
  std::vector<uint16_t>& wanted() { return wanted_; }

 private:
  void NameClasses() {
    names_.assign(wanted_.size(), Goal::kOpen);
    const auto is_open = [](Tile wanted) { return wanted == Goal::kOpen; };
    first_open_ = std::ranges::find_if(wanted_, is_open) - wanted_.begin();
    last_open_ = wanted_.rend() - std::find_if(wanted_.rbegin(), wanted_.rend(), is_open) - 1;
    for (size_t cell = 0; cell < wanted_.size(); ++cell) {
      const Tile wanted = wanted_[cell];
      if (is_open(wanted)) continue;
      if (wanted >= names_.size()) names_.resize(wanted + 1, Goal::kOpen);
      wanted_[cell] = names_[wanted] = std::min<uint16_t>(names_[wanted], cell);
    }
  }

  std::vector<uint16_t> wanted_;  // By cell.
  std::vector<uint16_t> names_;   // By class.
  uint16_t first_open_ = 0;
  uint16_t last_open_ = 0;
};

}  // namespace

Position ToPosition(const Board& board, const Goal& goal, Symmetry symmetry) {
  Naming naming(goal, symmetry);
  Position position{symmetry.Apply(board.size()), naming.Piece(0, true), board.tiles()};
  symmetry.ForEachCell(board.size(), [&](int from, int to) {
    position.cells[to] = naming.Piece(goal.ClassOf(board.tiles()[from]), from == board.blank());
  });
  // A lone open cell is the home of the one piece that is left over.
  const bool is_board = goal.is_board() || (std::ranges::count(goal.cells(), Goal::kOpen) < 2 &&
                                            !HasRepeats(position.cells));
  if (!is_board) position.goal = std::move(naming.wanted());
  return position;
}

Position Transposed(const Position& position) {
  constexpr Symmetry kTranspose{.transpose = true};
  Naming naming(position.size, kTranspose, [&](int cell) { return position.Wanted(cell); });
  Position result{kTranspose.Apply(position.size), naming.Piece(position.blank_home, true),
                  position.cells};
  kTranspose.ForEachCell(position.size, [&](int from, int to) {
    const uint16_t piece = position.cells[from];
    result.cells[to] = naming.Piece(piece, piece == position.blank_home);
  });
  if (position.has_classes()) result.goal = std::move(naming.wanted());
  return result;
}

// The symmetry decides which of two equal solutions a part of a proof may skip. So it must not
// change between releases, whose answers can be joined.
Canonical Canonicalize(const Board& board, const Goal& goal) {
  const Size size = board.size();
  const auto order = [&](Symmetry symmetry) {
    return std::pair(symmetry.Apply(size).height,
                     goal.blank_home() ? symmetry.Apply(size, *goal.blank_home()) : 0);
  };
  Symmetry best = std::ranges::min(Symmetry::All(), {}, order);
  // The classes settle a tie.
  std::vector<uint16_t> least;
  for (const Symmetry symmetry : Symmetry::All()) {
    if (goal.is_board() || order(symmetry) != order(best)) continue;
    Naming naming(goal, symmetry);
    if (!least.empty() && naming.wanted() >= least) continue;
    least = std::move(naming.wanted());
    best = symmetry;
  }
  return {ToPosition(board, goal, best), best};
}

}  // namespace puzzle
