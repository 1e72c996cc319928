// The network's hidden layers, in vector code for the instruction set that is found at run time.
#include "engines/anytime/evaluator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/anytime/patches.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzle::anytime::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int kUnits = Network::kUnits;
using Tag = hn::CappedTag<int16_t, kUnits / 2>;
using Vector = hn::Vec<Tag>;

// Writes the hidden units' sums for the patch of `kLayer` whose first cell is `corner`.
template <Network::Layer kLayer>
HWY_INLINE void SumPatch(const int16_t* weights, const TileOffset* corner, int stride,
                         int16_t* HWY_RESTRICT sums) {
  constexpr int kSlots = kLayer.slots();
  size_t rows[kSlots];
#pragma GCC unroll 9
  for (int slot = 0; slot < kSlots; ++slot) {
    rows[slot] = (corner + slot / kLayer.side * stride)[slot % kLayer.side].first_row();
  }
  for (size_t unit = 0; unit < kUnits; unit += hn::Lanes(Tag())) {
    Vector sum = hn::Load(Tag(), weights + kLayer.bias + unit);
#pragma GCC unroll 9
    for (int slot = 0; slot < kSlots; ++slot) {
      sum = hn::Add(sum, hn::Load(Tag(), weights + rows[slot] + kLayer.Row(0, slot) + unit));
    }
    hn::Store(sum, Tag(), sums + unit);
  }
}

// Adds to `total` how the output changes as the units from `unit` on go from `before` to `after`.
HWY_INLINE Vector AddChange(Vector total, size_t unit, Vector before, Vector after) {
  const Vector change = hn::Sub(hn::Max(after, hn::Zero(Tag())), hn::Max(before, hn::Zero(Tag())));
  return unit < kUnits / 2 ? hn::Add(total, change) : hn::Sub(total, change);
}

// Returns the change in the 12 patches of cells as the blank moves by (kX, kY). `sums` points to
// the middle of the 5x5 patches centred around the blank. The inner 3x3 must be filled in.
template <int kX, int kY>
HWY_INLINE Vector CellChange(const int16_t* weights, const TileOffset* blank, int stride,
                             const TileOffset& moved, int16_t* sums) {
#pragma GCC unroll 1
  for (int aside = -1; aside <= 1; ++aside) {
    const int x = 2 * kX + aside * kY;
    const int y = 2 * kY + aside * kX;
    SumPatch<Network::kCells>(weights, blank + (y - 1) * stride + x - 1, stride,
                              sums + (y * 5 + x) * kUnits);
  }
  constexpr int kMiddle = Network::kCells.Row(0, 4);
  const int16_t* left = weights + blank[kY * stride + kX].first_row() + kMiddle;
  const int16_t* entered = weights + moved.first_row() + kMiddle;
  Vector total = hn::Zero(Tag());
  for (size_t unit = 0; unit < kUnits; unit += hn::Lanes(Tag())) {
#pragma GCC unroll 12
    for (int patch = 0; patch < 12; ++patch) {
      const int ahead = patch / 3 - 1;
      const int aside = patch % 3 - 1;
      const int x = ahead * kX + aside * kY;
      const int y = ahead * kY + aside * kX;
      const Vector before = hn::Load(Tag(), sums + (y * 5 + x) * kUnits + unit);
      Vector after = before;
      if (ahead < 2) after = hn::Add(after, hn::Load(Tag(), entered - (y * 3 + x) * kUnits + unit));
      if (ahead >= 0) {
        after = hn::Sub(after, hn::Load(Tag(), left + ((kY - y) * 3 + kX - x) * kUnits + unit));
      }
      total = AddChange(total, unit, before, after);
    }
  }
  return total;
}

// Returns the change in the 4 patches of homes as the offset at `home` becomes `moved`.
HWY_INLINE Vector HomeChange(const int16_t* weights, const TileOffset* home, int stride,
                             const TileOffset& moved) {
  HWY_ALIGN int16_t sums[kUnits];
  Vector total = hn::Zero(Tag());
#pragma GCC unroll 1
  for (int slot = 0; slot < 4; ++slot) {
    SumPatch<Network::kHomes>(weights, home - slot / 2 * stride - slot % 2, stride, sums);
    const int16_t* rows = weights + Network::kHomes.Row(0, slot);
    for (size_t unit = 0; unit < kUnits; unit += hn::Lanes(Tag())) {
      const Vector before = hn::Load(Tag(), sums + unit);
      const Vector others = hn::Sub(before, hn::Load(Tag(), rows + home->first_row() + unit));
      total = AddChange(total, unit, before,
                        hn::Add(others, hn::Load(Tag(), rows + moved.first_row() + unit)));
    }
  }
  return total;
}

void ScoreChildren(const Network& network, const PaddedGrid& grid, const PaddedBoard& board,
                   std::span<BeamNode> children) {
  const int16_t* weights = network.weights.data();
  const TileOffset* blank = &board[board.blank()];
  const int stride = grid.stride();
  HWY_ALIGN int16_t patches[5 * 5 * kUnits];
  int16_t* sums = patches + 12 * kUnits;
#pragma GCC unroll 1
  for (int y = -1; y <= 1; ++y) {
#pragma GCC unroll 1
    for (int x = -1; x <= 1; ++x) {
      SumPatch<Network::kCells>(weights, blank + (y - 1) * stride + x - 1, stride,
                                sums + (y * 5 + x) * kUnits);
    }
  }
  for (BeamNode& child : children) {
    const Move move = MoveAt(child.recent, 0);
    const TileOffset& moved = grid.Offset(blank[grid.Step(move)].delta + grid.Step(move));
    const Vector homes =
        HomeChange(weights, &board.OfHome(board.blank() + moved.delta), stride, moved);
    const Vector cells =
        move == Move::kUp      ? CellChange<0, -1>(weights, blank, stride, moved, sums)
        : move == Move::kLeft  ? CellChange<-1, 0>(weights, blank, stride, moved, sums)
        : move == Move::kRight ? CellChange<1, 0>(weights, blank, stride, moved, sums)
                               : CellChange<0, 1>(weights, blank, stride, moved, sums);
    child.score += hn::GetLane(hn::SumOfLanes(Tag(), hn::Add(homes, cells)));
  }
}

}  // namespace
}  // namespace puzzle::anytime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle::anytime {

HWY_EXPORT(ScoreChildren);

void NetworkEvaluator::ScorePatches(const PaddedBoard& board, std::span<BeamNode> children) const {
  HWY_DYNAMIC_DISPATCH(ScoreChildren)(network_, grid(), board, children);
}

}  // namespace puzzle::anytime
#endif
