// ViewState::Slide in view.cc, for a whole batch at once. Read that first: a test holds the two
// equal. Highway includes this file once for each instruction set.
//
// Each stage is a short loop over the batch. That lets the processor overlap many vectors, and
// gives the memory that one stage prefetches time to arrive. kBits is ViewState::SlotBits.
#if defined(PUZZLE_IDASTAR_LOOKUP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_LOOKUP_INL_H_
#undef PUZZLE_IDASTAR_LOOKUP_INL_H_
#else
#define PUZZLE_IDASTAR_LOOKUP_INL_H_
#endif

#include "engines/idastar/batch-inl.h"
#include "engines/idastar/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {

template <int kBits>
HWY_INLINE Words Slot(Words slots, int index) {
  return Low(hn::ShiftRightSame(slots, kBits * index), (1 << kBits) - 1);
}

// Stage 1 moves the blank, and the tile in the one slot that equals its new cell. It notes the
// placement and the constants of that tile's pattern. The move is in the automaton word's low bits.
template <int kBits>
HWY_NOINLINE void Slide(const KernelView& view, Batch batch, NodeStack& stack) {
  constexpr uint32_t kEachSlot = kBits == 4 ? 0x11111111 : 0x02108421;
  const Words below_tops = All(kEachSlot * ((1 << (kBits - 1)) - 1));
  const Words offsets = All(view.offsets);
  const int pattern_count = view.pattern_count;
  uint32_t* summaries = batch.column(view.first_word);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words move = Low(Read(batch.column(PackedNode::kAutomaton) + i), 3);
    const Words summary = Read(summaries + i);
    const Words blank = Slot<kBits>(hn::Add(summary, hn::Shr(offsets, hn::ShiftLeft<3>(move))), 0);
    const Words change = Slot<kBits>(hn::Xor(summary, blank), 0);
    Write(hn::Xor(summary, change), summaries + i);

    const Words blanks = hn::Mul(blank, All(kEachSlot));
    Words slots = hn::Zero(kLanes), first_bit = slots, shape = slots;
#pragma GCC unroll 8
    for (int p = 0; p < kMaxPatterns; ++p) {
      if (p == pattern_count) break;
      const KernelPattern& pattern = view.patterns[p];
      uint32_t* column = summaries + (1 + p) * NodeStack::kColumnLength + i;
      // The XOR zeroes the moved tile's slot. Adding all ones below each slot's top bit carries
      // into that bit unless the lower bits are zero. So `top` marks that slot, or is zero.
      const Words differ = hn::Xor(Read(column), blanks);
      const Words nonzero = hn::Or(hn::Add(hn::And(differ, below_tops), below_tops), differ);
      const Words top = hn::AndNot(nonzero, All(pattern.slot_tops));
      const Words after = hn::Xor(Read(column), hn::Mul(hn::ShiftRight<kBits - 1>(top), change));
      Write(after, column);
      const Words elsewhere = hn::VecFromMask(kLanes, IsZero(top));
      slots = hn::Or(slots, hn::AndNot(elsewhere, after));
      first_bit = hn::Or(first_bit, hn::AndNot(elsewhere, All(pattern.first_bit)));
      shape = hn::Or(shape, hn::AndNot(elsewhere, All(pattern.shape)));
    }
    Write(slots, stack.slots + i);
    Write(first_bit, stack.entries + i);
    Write(shape, stack.shapes + i);
  }
}

// Stage 2 finds the set of cells that the pattern occupies, as Placement::occupied does.
template <int kBits>
HWY_NOINLINE void FindCells(Batch batch, NodeStack& stack) {
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words slots = Read(stack.slots + i);
    // The loop adds the highest cell for each empty slot, so those are subtracted first.
    const Words spare = Low(Read(stack.shapes + i), 7);
    Words cells = hn::ShiftLeft<(1 << kBits) - 1>(hn::Sub(hn::Zero(kLanes), spare));
#pragma GCC unroll 8
    for (int tile = 0; tile < 32 / kBits; ++tile) {
      cells = hn::Add(cells, hn::Shl(All(1), Slot<kBits>(slots, tile)));
    }
    cells = hn::IfThenElseZero(InUse(batch, i), cells);
    if constexpr (kBits == 4) {
      Write(hn::Mul(cells, All(CohortIndex::kDirectRowWords)), stack.rows + i);
    } else {
      Write(Low(cells, CohortIndex::kHighStart - 1), stack.rows + i);
      Write(hn::ShiftRight<CohortIndex::kLowCells>(cells), stack.highs + i);
    }
  }
}

// This is Placement::PermutationRank, across lanes.
template <int kBits>
HWY_INLINE Words PermutationRank(Words slots) {
  Words rank = hn::Zero(kLanes);
#pragma GCC unroll 8
  for (int tile = 1; tile < 32 / kBits; ++tile) {
    Words later = hn::Zero(kLanes);
#pragma GCC unroll 8
    for (int other = 0; other < tile; ++other) {
      const Mask is_later = Less(Slot<kBits>(slots, tile), Slot<kBits>(slots, other));
      later = hn::Sub(later, hn::VecFromMask(kLanes, is_later));
    }
    rank = hn::Add(rank, hn::Mul(later, All(patterns::Factorial(tile))));
  }
  return rank;
}

// Stage 3 prefetches the set's row of the CohortIndex, and finds the permutation's table row.
template <int kBits>
HWY_NOINLINE void FindRows(const uint32_t* index, Batch batch, NodeStack& stack) {
  const uint32_t* high_starts = index + CohortIndex::kHighStart;
  for (int i = 0; i < batch.count; i += kLaneCount) {
    // Plain loads are faster than gathers here, since the prefetch needs each sum on its own.
    for (int node = i; node < i + kLaneCount; ++node) {
      uint32_t& row = stack.rows[node];
      if constexpr (kBits == 5) row = index[row] + high_starts[stack.highs[node]];
      hwy::Prefetch(index + row);
    }
    const Words rank = PermutationRank<kBits>(Read(stack.slots + i));
    const Words cohorts = hn::ShiftRight<KernelPattern::kCohortsShift>(Read(stack.shapes + i));
    Write(hn::Add(Read(stack.entries + i), hn::Mul(rank, cohorts)), stack.entries + i);
  }
}

// Stage 4 adds the cohort, as CohortIndex::Find gives it, and prefetches the table's entry.
template <int kBits>
HWY_NOINLINE void FindEntries(const KernelView& view, Batch batch, NodeStack& stack) {
  const uint32_t* summaries = batch.column(view.first_word);
  const uint32_t* index = view.cohorts;
  const uint32_t* table = view.table;
  int i = 0;
  for (; i < batch.count; i += kLaneCount) {
    const Words blank = Slot<kBits>(Read(summaries + i), 0);
    const Words cohorts = Gather(index, hn::Add(Read(stack.rows + i), hn::ShiftRight<2>(blank)));
    const Words region = Low(hn::Shr(cohorts, hn::Mul(Low(blank, 3), All(3))), 7);
    const Words cohort = hn::Add(hn::ShiftRight<CohortIndex::kRegionBits>(cohorts), region);
    const Words entry = hn::Add(Read(stack.entries + i), cohort);
    Write(entry, stack.entries + i);
    Write(hn::IfThenElseZero(InUse(batch, i), hn::ShiftRight<5>(entry)), stack.words + i);
    // The prefetch runs one vector behind, so that it need not wait for this gather.
    if (i > 0) Prefetch(table, stack.words + i - kLaneCount);
  }
  if (i > 0) Prefetch(table, stack.words + i - kLaneCount);
}

// This is Cutoff::MaxHeuristic, across lanes.
HWY_INLINE Words MaxHeuristic(const Cutoff& cutoff, Words depth) {
  const auto [max_length, intercept, slope] = cutoff.speculation;
  const Ints line = hn::ShiftRight<Speculation::kFractionBits>(
      Signed(hn::Sub(All(intercept), hn::Mul(depth, All(slope)))));
  return Unsigned(hn::Max(Signed(hn::Sub(All(cutoff.threshold), depth)),
                          hn::Min(Signed(hn::Sub(All(max_length), depth)), line)));
}

// Stage 5 reads the entry's bit, updates the summary, and chooses the nodes within the cutoff.
inline void UpdateHeuristics(const KernelView& view, Cutoff cutoff, Batch batch, NodeStack& stack) {
  uint32_t* summaries = batch.column(view.first_word);
  const uint32_t* table = view.table;
  for (int i = 0, vector = 0; i < batch.count; i += kLaneCount, ++vector) {
    const Words word = Gather(table, Read(stack.words + i));
    const Words bit = hn::Shr(word, Low(Read(stack.entries + i), 31));
    const Words shift =
        Low(hn::ShiftRight<KernelPattern::kResidueShift>(Read(stack.shapes + i)), 31);
    Words summary = Read(summaries + i);
    const Words residue = hn::Shr(summary, shift);
    // Bit 0 of the distance always flips. Bit 1 flips going up from odd, or down from even.
    const Words flips = Low(hn::Xor(bit, hn::ShiftRight<1>(residue)), 1);
    const Words down = Low(hn::Xor(flips, residue), 1);
    summary = hn::Xor(summary, hn::Shl(hn::Add(hn::Add(flips, flips), All(1)), shift));
    summary = hn::Sub(hn::Add(summary, All(1 << ViewState::kHeuristicShift)),
                      hn::ShiftLeft<ViewState::kHeuristicShift + 1>(down));
    Write(summary, summaries + i);

    const Words depth = Low(Read(batch.column(PackedNode::kLink) + i), PackedNode::kDepthMask);
    const Words heuristic = hn::ShiftRight<ViewState::kHeuristicShift>(summary);
    const Mask beyond = Less(MaxHeuristic(cutoff, depth), heuristic);
    stack.chosen[vector] = LaneSet(hn::AndNot(beyond, InUse(batch, i)));
  }
}

}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
