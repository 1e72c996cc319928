// The kernel's vocabulary of vectors. Highway includes it once for each instruction set.
#if defined(PUZZLE_IDASTAR_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_LANES_INL_H_
#undef PUZZLE_IDASTAR_LANES_INL_H_
#else
#define PUZZLE_IDASTAR_LANES_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "engines/idastar/node_stack.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint32_t, 8> kLanes;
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

// Starts to fetch the words of `table` at a vector of indices.
HWY_INLINE void Prefetch(const uint32_t* table, const uint32_t* indices) {
  for (int lane = 0; lane < kLaneCount; ++lane) hwy::Prefetch(table + indices[lane]);
}

// Returns the mask as one bit for each lane.
HWY_INLINE uint8_t LaneSet(Mask chosen) {
  uint8_t lanes[8];
  hn::StoreMaskBits(kLanes, chosen, lanes);
  return lanes[0];
}

// A batch is the nodes that a round works on. Lanes past them hold arbitrary values, which
// must never become an address to read.
struct Batch {
  uint32_t* start;  // This points into the first column.
  int count;
  int words;  // Each node has this many.

  uint32_t* column(int word) const { return start + word * NodeStack::kColumnLength; }
};

// Returns the lanes that hold nodes, in the vector that starts at node `first`.
HWY_INLINE Mask InUse(const Batch& batch, int first) {
  return Less(hn::Iota(kLanes, 0), All(batch.count - first));
}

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

// Copies the `chosen` of the batch's nodes from `from` on, in order, to the places from `to` on.
// Returns where the copies end.
inline int Pack(Batch batch, const uint8_t* chosen, int from, int to) {
  for (; from < batch.count; from += kLaneCount, ++chosen) {
    const auto packing = hn::SetTableIndices(kLanes, kPackings[*chosen].data());
    const uint32_t* source = batch.start + from;
    uint32_t* target = batch.start + to;
    to += std::popcount(*chosen);
    // A constant bound lets the compiler unroll the loop.
#pragma GCC unroll 32
    for (int word = 0; word < PackedNode::kMaxWords; ++word) {
      if (word == batch.words) break;
      const int offset = word * NodeStack::kColumnLength;
      Write(hn::TableLookupLanes(Read(source + offset), packing), target + offset);
    }
  }
  return to;
}

}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
