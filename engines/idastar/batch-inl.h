// Moves nodes about in their columns. Highway includes it once for each instruction set.
#if defined(PUZZLE_IDASTAR_BATCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_BATCH_INL_H_
#undef PUZZLE_IDASTAR_BATCH_INL_H_
#else
#define PUZZLE_IDASTAR_BATCH_INL_H_
#endif

#include "engines/idastar/node_stack.h"
#include "engines/lanes/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

// Applies a BytePacking or a ByteSpreading to the columns from `first` up to `end`.
HWY_INLINE void CopyColumns(const auto& shuffle, NodeStack& stack, int first, int end, int from,
                            int to) {
  const uint8_t* source = stack.column(first) + from;
  uint8_t* target = stack.column(first) + to;
#pragma GCC unroll 4
  for (size_t column = 0, count = end - first; column < count; ++column) {
    shuffle.Copy(source + column * NodeStack::kColumnLength,
                 target + column * NodeStack::kColumnLength);
  }
}

}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
