// The vocabulary of kernels that keep one node in each lane of a vector. Highway includes it once
// for each instruction set.
#if defined(PUZZLE_LANES_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_LANES_LANES_INL_H_
#undef PUZZLE_LANES_LANES_INL_H_
#else
#define PUZZLE_LANES_LANES_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace puzzle::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint32_t, 16> kLanes;
constexpr hn::RebindToSigned<decltype(kLanes)> kSignedLanes;
constexpr int kLaneCount = hn::MaxLanes(kLanes);
using Words = hn::Vec<decltype(kLanes)>;
using Ints = hn::Vec<decltype(kSignedLanes)>;
using Mask = hn::Mask<decltype(kLanes)>;

HWY_INLINE Words All(uint32_t value) { return hn::Set(kLanes, value); }
HWY_INLINE Words Read(const uint32_t* from) { return hn::LoadU(kLanes, from); }
HWY_INLINE void Write(Words words, uint32_t* to) { hn::StoreU(words, kLanes, to); }
HWY_INLINE Ints Signed(Words words) { return hn::BitCast(kSignedLanes, words); }
HWY_INLINE Words Unsigned(Ints ints) { return hn::BitCast(kLanes, ints); }
HWY_INLINE Words Low(Words words, uint32_t mask) { return hn::And(words, All(mask)); }
HWY_INLINE Words WithoutLowestBit(Words words) { return hn::And(words, hn::Sub(words, All(1))); }
HWY_INLINE Mask IsZero(Words words) { return hn::Eq(words, hn::Zero(kLanes)); }

// It compares the lanes as signed numbers.
HWY_INLINE Mask Less(Words a, Words b) {
  return hn::RebindMask(kLanes, hn::Lt(Signed(a), Signed(b)));
}

HWY_INLINE Words Gather(const uint32_t* table, Words indices) {
  return hn::GatherIndex(kLanes, table, Signed(indices));
}

// Returns table[index] in each lane whose index is below `size`. The table must fill whole vectors.
HWY_INLINE Words Translate(const uint32_t* table, int size, Words index) {
  const auto lane = hn::IndicesFromVec(kLanes, Low(index, kLaneCount - 1));
  Words found = hn::TableLookupLanes(Read(table), lane);
  for (int first = kLaneCount; first < size; first += kLaneCount) {
    found = hn::IfThenElse(Less(index, All(first)), found,
                           hn::TableLookupLanes(Read(table + first), lane));
  }
  return found;
}

// Starts to fetch the words of `table` at a vector of indices.
HWY_INLINE void Prefetch(const uint32_t* table, const uint32_t* indices) {
  for (int lane = 0; lane < kLaneCount; ++lane) hwy::Prefetch(table + indices[lane]);
}

// Returns the mask as one bit for each lane.
HWY_INLINE unsigned LaneSet(Mask chosen) {
  uint8_t lanes[8];
  hn::StoreMaskBits(kLanes, chosen, lanes);
  return kLaneCount > 8 ? lanes[0] | lanes[1] << 8 : lanes[0];
}

// Returns the first `count` lanes, which may be more than there are.
HWY_INLINE Mask FirstLanes(int count) { return Less(hn::Iota(kLanes, 0), All(count)); }

#if HWY_TARGET <= HWY_AVX3
// Returns the `chosen` lanes at the front.
HWY_INLINE Words Packed(Words words, Mask chosen) { return hn::Compress(words, chosen); }
#else
// For each set of lanes, this holds the shuffle that packs them at the front. hn::Compress has such
// a table too, but Highway 1.0.3 copies it to the stack at every call.
alignas(32) constexpr auto kPackings = [] {
  std::array<std::array<int32_t, kLaneCount>, 1 << kLaneCount> packings{};
  for (size_t lanes = 0; lanes < packings.size(); ++lanes) {
    for (int lane = 0, front = 0; lane < kLaneCount; ++lane) {
      if (lanes >> lane & 1) packings[lanes][front++] = lane;
    }
  }
  return packings;
}();

HWY_INLINE Words Packed(Words words, Mask chosen) {
  return hn::TableLookupLanes(words,
                              hn::SetTableIndices(kLanes, kPackings[LaneSet(chosen)].data()));
}
#endif

}  // namespace puzzle::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
