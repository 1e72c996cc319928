// The nodes that a round of the kernel works on. Highway includes it once for each instruction set.
#if defined(PUZZLE_IDASTAR_BATCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_BATCH_INL_H_
#undef PUZZLE_IDASTAR_BATCH_INL_H_
#else
#define PUZZLE_IDASTAR_BATCH_INL_H_
#endif

#include "engines/idastar/node_stack.h"
#include "engines/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

// A batch is the nodes that a round works on. Lanes past them hold arbitrary values, which
// must never become an address to read.
struct Batch {
  uint32_t* start;  // This points into the first column.
  int count;
  int words;  // Each node has this many.

  uint32_t* column(int word) const { return start + word * NodeStack::kColumnLength; }
};

// Returns the lanes that hold nodes, in the vector that starts at node `first`.
HWY_INLINE Mask InUse(const Batch& batch, int first) { return FirstLanes(batch.count - first); }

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
