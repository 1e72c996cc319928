// The network's hidden layers, in vector code for the instruction set that is found at run time.
#include "engines/anytime/evaluator.h"

// Vectors whose size is not fixed cannot stand in arrays.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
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
using Tag = hn::CappedTag<uint8_t, kUnits>;
using TotalTag = hn::Repartition<uint64_t, Tag>;
constexpr int kLanes = hn::MaxLanes(Tag()), kVectors = kUnits / kLanes;
using Vector = hn::Vec<Tag>;
using Total = hn::Vec<TotalTag>;  // Its lanes add up to an output, in arithmetic that wraps.

// A rectangle of patches, by the columns and rows from some cell to their first cells.
struct Patches {
  Network::Layer layer;
  int left, top, columns, rows;

  constexpr int count() const { return columns * rows; }
  // Returns the slot of a patch that holds the cell (x, y), or -1.
  constexpr int Slot(int patch, int x, int y) const {
    x -= left + patch % columns;
    y -= top + patch / columns;
    return x >= 0 && x < layer.side && y >= 0 && y < layer.side ? y * layer.side + x : -1;
  }
};

constexpr Patches kAroundBlank{Network::kCells, -2, -2, 3, 3};
constexpr Patches kAroundHome{Network::kHomes, -1, -1, 2, 2};
// Returns the three patches that the blank enters as it moves by (x, y).
constexpr Patches Ahead(int x, int y) {
  return {Network::kCells, x == 0 ? -2 : 2 * x - 1, y == 0 ? -2 : 2 * y - 1, x == 0 ? 3 : 1,
          y == 0 ? 3 : 1};
}

// The functions below work on one vector of units, and `weights` points to the first of them.

// Adds the weights of a tile at (x, y) to the patches that hold that cell, or takes them away.
template <Patches kPatches>
HWY_INLINE void AddTile(const uint8_t* weights, const TileOffset& tile, int x, int y, Vector* sums,
                        bool subtract = false) {
  const uint8_t* rows = weights + tile.first_row();
#pragma GCC unroll 9
  for (int patch = 0; patch < kPatches.count(); ++patch) {
    const int slot = kPatches.Slot(patch, x, y);
    if (slot < 0) continue;
    const Vector row = hn::Load(Tag(), rows + kPatches.layer.Row(0, slot));
    sums[patch] = subtract ? hn::Sub(sums[patch], row) : hn::Add(sums[patch], row);
  }
}

// Writes the patches' sums without the tile at `origin`, from which they are measured.
template <Patches kPatches>
HWY_INLINE void SumOthers(const uint8_t* weights, const TileOffset* origin, ptrdiff_t stride,
                          Vector* sums) {
  constexpr int kReach = kPatches.layer.side - 1;
#pragma GCC unroll 9
  for (int patch = 0; patch < kPatches.count(); ++patch) {
    sums[patch] = hn::Load(Tag(), weights + kPatches.layer.bias);
  }
#pragma GCC unroll 5
  for (int y = kPatches.top; y < kPatches.top + kPatches.rows + kReach; ++y) {
#pragma GCC unroll 5
    for (int x = kPatches.left; x < kPatches.left + kPatches.columns + kReach; ++x) {
      if (x != 0 || y != 0) AddTile<kPatches>(weights, origin[y * stride + x], x, y, sums);
    }
  }
}

// Returns the activity of the patches' units, without their signs.
template <int kCount>
HWY_INLINE Total Activity(const Vector (&sums)[kCount]) {
  constexpr int kPatchesPerByte = UINT8_MAX / (UINT8_MAX - Network::kZeroSum);
  Total total = hn::Zero(TotalTag());
  Vector activity = hn::Zero(Tag());
#pragma GCC unroll 9
  for (int patch = 1; patch <= kCount; ++patch) {
    activity =
        hn::Add(activity, hn::SaturatedSub(sums[patch - 1], hn::Set(Tag(), Network::kZeroSum)));
    if (patch % kPatchesPerByte == 0 || patch == kCount) {
      total = hn::Add(total, hn::SumsOf8(activity));
      activity = hn::Zero(Tag());
    }
  }
  return total;
}

// Returns the change in the output, before signs, as the blank moves by (kX, kY). The tile there
// becomes `moved`. `around_blank` has the sums of kAroundBlank, and `activity` their activity.
template <int kX, int kY>
HWY_INLINE Total CellChange(const uint8_t* weights, const TileOffset* blank, ptrdiff_t stride,
                            const TileOffset& moved, const Vector* around_blank, Total activity) {
  constexpr Patches kAhead = Ahead(kX, kY);
  const TileOffset& tile = blank[kY * stride + kX];
  Vector ahead[kAhead.count()], around[kAroundBlank.count()];
  SumOthers<kAhead>(weights, blank, stride, ahead);
  const Total before = hn::Add(activity, Activity(ahead));
  AddTile<kAhead>(weights, tile, kX, kY, ahead, /*subtract=*/true);
  const Total after_ahead = Activity(ahead);
#pragma GCC unroll 9
  for (int patch = 0; patch < kAroundBlank.count(); ++patch) around[patch] = around_blank[patch];
  AddTile<kAroundBlank>(weights, tile, kX, kY, around, /*subtract=*/true);
  AddTile<kAroundBlank>(weights, moved, 0, 0, around);
  return hn::Sub(hn::Add(after_ahead, Activity(around)), before);
}

// The same for the patches of homes, as the offset at `home` becomes `moved`.
HWY_INLINE Total HomeChange(const uint8_t* weights, const TileOffset* home, ptrdiff_t stride,
                            const TileOffset& moved) {
  Vector before[kAroundHome.count()], after[kAroundHome.count()];
  SumOthers<kAroundHome>(weights, home, stride, before);
  for (int patch = 0; patch < kAroundHome.count(); ++patch) after[patch] = before[patch];
  AddTile<kAroundHome>(weights, *home, 0, 0, before);
  AddTile<kAroundHome>(weights, moved, 0, 0, after);
  return hn::Sub(Activity(after), Activity(before));
}

// Holds the patches around the blank for each vector of units. All children of a node share them.
struct Surroundings {
  Vector sums[kVectors][kAroundBlank.count()];
  Total activity[kVectors];
};

template <int kX, int kY>
HWY_NOINLINE int ScoreMove(const uint8_t* weights, const PaddedGrid& grid, const PaddedBoard& board,
                           const Surroundings& surroundings) {
  const ptrdiff_t stride = grid.stride(), step = kY * stride + kX;
  const TileOffset* blank = &board[board.blank()];
  const TileOffset& moved = grid.Offset(blank[step].delta + step);
  const TileOffset* home = &board.OfHome(board.blank() + moved.delta);
  Total total = hn::Zero(TotalTag());
#pragma GCC unroll 1
  for (int i = 0; i < kVectors; ++i, weights += kLanes) {
    const Total change =
        hn::Add(HomeChange(weights, home, stride, moved),
                CellChange<kX, kY>(weights, blank, stride, moved, surroundings.sums[i],
                                   surroundings.activity[i]));
    // The first half of the units is added, and the second subtracted. A lane holds up to eight.
    const size_t added_lanes = (std::max(kUnits / 2 - i * kLanes, 0) + 7) / 8;
    total = hn::IfThenElse(hn::FirstN(TotalTag(), added_lanes), hn::Add(total, change),
                           hn::Sub(total, change));
  }
  return Network::kHiddenStep * static_cast<int>(hn::GetLane(hn::SumOfLanes(TotalTag(), total)));
}

void ScoreChildren(const Network& network, const PaddedGrid& grid, const PaddedBoard& board,
                   std::span<BeamNode> children) {
  const uint8_t* weights = network.hidden.data();
  Surroundings surroundings;
#pragma GCC unroll 1
  for (int i = 0; i < kVectors; ++i) {
    Vector sums[kAroundBlank.count()];
    SumOthers<kAroundBlank>(weights + i * kLanes, &board[board.blank()], grid.stride(), sums);
#pragma GCC unroll 9
    for (int patch = 0; patch < kAroundBlank.count(); ++patch)
      surroundings.sums[i][patch] = sums[patch];
    surroundings.activity[i] = Activity(sums);
  }
  // These are in the order of Move.
  static constexpr std::array kByMove = {ScoreMove<0, -1>, ScoreMove<-1, 0>, ScoreMove<1, 0>,
                                         ScoreMove<0, 1>};
  for (BeamNode& child : children) {
    child.score +=
        kByMove[std::to_underlying(MoveAt(child.recent, 0))](weights, grid, board, surroundings);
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
