#include "engines/anytime/windows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/anytime/windows.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzle::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int kUnits = Network::kUnits;
using Tag = hn::CappedTag<int16_t, kUnits / 2>;
using Vector = hn::Vec<Tag>;

// Writes the hidden units' sums for the window of `kView` whose first cell is `corner`.
template <Network::View kView>
HWY_INLINE void SumWindow(const int16_t* weights, const Occupant* corner, int stride,
                          int16_t* HWY_RESTRICT sums) {
  constexpr int kSlots = kView.slots();
  size_t rows[kSlots];
#pragma GCC unroll 9
  for (int slot = 0; slot < kSlots; ++slot) {
    rows[slot] = (corner + slot / kView.side * stride)[slot % kView.side].first_row();
  }
  for (size_t unit = 0; unit < kUnits; unit += hn::Lanes(Tag())) {
    Vector sum = hn::Load(Tag(), weights + kView.bias + unit);
#pragma GCC unroll 9
    for (int slot = 0; slot < kSlots; ++slot) {
      sum = hn::Add(sum, hn::Load(Tag(), weights + rows[slot] + kView.Row(0, slot) + unit));
    }
    hn::Store(sum, Tag(), sums + unit);
  }
}

// Adds to `total` how the output changes as the units from `unit` on go from `before` to `after`.
HWY_INLINE Vector AddChange(Vector total, size_t unit, Vector before, Vector after) {
  const Vector change = hn::Sub(hn::Max(after, hn::Zero(Tag())), hn::Max(before, hn::Zero(Tag())));
  return unit < kUnits / 2 ? hn::Add(total, change) : hn::Sub(total, change);
}

// The change to the 12 windows of cells as the blank moves by (kX, kY). `sums` is the middle of the
// 5x5 windows around the blank, of which the inner 3x3 are filled in.
template <int kX, int kY>
HWY_INLINE Vector CellChange(const int16_t* weights, const Occupant* blank, int stride,
                             const Occupant& moved, int16_t* sums) {
#pragma GCC unroll 1
  for (int aside = -1; aside <= 1; ++aside) {
    const int x = 2 * kX + aside * kY;
    const int y = 2 * kY + aside * kX;
    SumWindow<Network::kCells>(weights, blank + (y - 1) * stride + x - 1, stride,
                               sums + (y * 5 + x) * kUnits);
  }
  constexpr int kMiddle = Network::kCells.Row(0, 4);
  const int16_t* left = weights + blank[kY * stride + kX].first_row() + kMiddle;
  const int16_t* entered = weights + moved.first_row() + kMiddle;
  Vector total = hn::Zero(Tag());
  for (size_t unit = 0; unit < kUnits; unit += hn::Lanes(Tag())) {
#pragma GCC unroll 12
    for (int window = 0; window < 12; ++window) {
      const int ahead = window / 3 - 1;
      const int aside = window % 3 - 1;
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

// The change to the 4 windows of homes as the tile of `home` becomes `moved`.
HWY_INLINE Vector HomeChange(const int16_t* weights, const Occupant* home, int stride,
                             const Occupant& moved) {
  HWY_ALIGN int16_t sums[kUnits];
  Vector total = hn::Zero(Tag());
#pragma GCC unroll 1
  for (int slot = 0; slot < 4; ++slot) {
    SumWindow<Network::kHomes>(weights, home - slot / 2 * stride - slot % 2, stride, sums);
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

void ScoreChildren(const Network& network, const Layout& layout, const Field& field,
                   std::span<Node> children) {
  const int16_t* weights = network.weights.data();
  const Occupant* blank = &field[field.blank()];
  const int stride = layout.stride();
  HWY_ALIGN int16_t windows[5 * 5 * kUnits];
  int16_t* sums = windows + 12 * kUnits;
#pragma GCC unroll 1
  for (int y = -1; y <= 1; ++y) {
#pragma GCC unroll 1
    for (int x = -1; x <= 1; ++x) {
      SumWindow<Network::kCells>(weights, blank + (y - 1) * stride + x - 1, stride,
                                 sums + (y * 5 + x) * kUnits);
    }
  }
  for (Node& child : children) {
    const Move move = MoveAt(child.path, 0);
    const Occupant& moved = layout.TileWith(blank[layout.Step(move)].offset + layout.Step(move));
    const Vector homes =
        HomeChange(weights, &field.OfHome(field.blank() + moved.offset), stride, moved);
    const Vector cells =
        move == Move::kUp      ? CellChange<0, -1>(weights, blank, stride, moved, sums)
        : move == Move::kLeft  ? CellChange<-1, 0>(weights, blank, stride, moved, sums)
        : move == Move::kRight ? CellChange<1, 0>(weights, blank, stride, moved, sums)
                               : CellChange<0, 1>(weights, blank, stride, moved, sums);
    child.score += hn::GetLane(hn::SumOfLanes(Tag(), hn::Add(homes, cells)));
  }
}

}  // namespace
}  // namespace puzzle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle {

HWY_EXPORT(ScoreChildren);

void ScoreWindows(const Network& network, const Layout& layout, const Field& field,
                  std::span<Node> children) {
  HWY_DYNAMIC_DISPATCH(ScoreChildren)(network, layout, field, children);
}

}  // namespace puzzle
#endif
