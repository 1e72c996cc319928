#include "engines/patterns/distance_walk.h"

#include <stdexcept>

namespace puzzle::patterns {
namespace {

// No pattern's distance comes near this. It ends a walk that a wrong table leads in circles.
constexpr int kMaxPatternDistance = 500;

}  // namespace

DistanceWalk::DistanceWalk(const PatternTable& table, const Placement& placement, int blank)
    : table_(table), placement_(placement), blank_(blank) {
  Fetch(placement_, blank_);
}

bool DistanceWalk::Step() {
  const int bit = table_.Read(entry_);
  if (residue_ < 0) {
    // Each move takes one tile to a cell of the other colour, so colours give the distance's bit 0.
    const CellSet dark = table_.pattern->adjacency().dark();
    const CellSet changed = (placement_.occupied() ^ table_.pattern->home().occupied()) & dark;
    residue_ = 2 * bit + __builtin_parityll(changed);
    ListMoves();
    return false;
  }
  const int lower = (residue_ + 3) & 3;
  if (bit != lower >> 1) {
    ProposeMove();
    return false;
  }
  residue_ = lower;
  blank_ = placement_.cell(tile_);
  placement_ = proposal_;
  ++moves_;
  ListMoves();
  return true;
}

void DistanceWalk::ListMoves() {
  const Pattern& pattern = *table_.pattern;
  region_ = pattern.adjacency().Region(placement_.occupied(), blank_);
  done_ = placement_ == pattern.home() && (region_ & Only(pattern.blank_home())) != 0;
  if (done_) return;
  const CellSet movable = pattern.adjacency().Around(region_);
  untried_ = 0;
  for (int tile = 0; tile < pattern.tiles(); ++tile) {
    const int cell = placement_.cell(tile);
    const bool can_approach = (pattern.Toward(tile, cell) & region_) != 0;
    untried_ |=
        (uint32_t{can_approach} | static_cast<uint32_t>(movable >> cell & 1) << kMaxPatternTiles)
        << tile;
  }
  targets_ = 0;
  ProposeMove();
}

// Moves toward a tile's home are tried first, because most of them lower the distance.
void DistanceWalk::ProposeMove() {
  const Pattern& pattern = *table_.pattern;
  while (targets_ == 0) {
    if (untried_ == 0 || moves_ > kMaxPatternDistance) {
      throw std::runtime_error("a pattern table is wrong");
    }
    const int choice = std::countr_zero(untried_);
    untried_ &= untried_ - 1;
    tile_ = choice % kMaxPatternTiles;
    const int cell = placement_.cell(tile_);
    const CellSet toward = pattern.Toward(tile_, cell);
    const CellSet away = pattern.adjacency().Around(Only(cell)) & ~toward;
    targets_ = (choice < kMaxPatternTiles ? toward : away) & region_;
  }
  proposal_ = placement_;
  proposal_.Put(tile_, FirstCell(targets_));
  targets_ &= targets_ - 1;
  Fetch(proposal_, placement_.cell(tile_));
}

void DistanceWalk::Fetch(const Placement& placement, int blank) {
  entry_ = table_.Locate(placement, blank);
  __builtin_prefetch(table_.bytes + entry_ / 8);
}

void FinishWalks(std::span<DistanceWalk> walks) {
  for (bool stepped = true; stepped;) {
    stepped = false;
    for (DistanceWalk& walk : walks) {
      if (walk.done()) continue;
      walk.Step();
      stepped = true;
    }
  }
}

}  // namespace puzzle::patterns
