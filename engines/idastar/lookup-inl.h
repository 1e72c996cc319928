// Makes a move in each node of a batch, and finds its new distance in one view. Highway includes
// this once for each instruction set.
//
// Each step is a short loop over the whole batch. That lets the processor overlap many vectors, and
// gives the memory that one step asks for time to arrive before the next reads it. kBits is
// ViewState::FieldBits.
#if defined(PUZZLE_IDASTAR_LOOKUP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_LOOKUP_INL_H_
#undef PUZZLE_IDASTAR_LOOKUP_INL_H_
#else
#define PUZZLE_IDASTAR_LOOKUP_INL_H_
#endif

#include "engines/idastar/kernel.h"
#include "engines/idastar/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::HWY_NAMESPACE {

template <int kBits>
HWY_INLINE Words Field(Words fields, int index) {
  return Low(hn::ShiftRightSame(fields, kBits * index), (1 << kBits) - 1);
}

// Step 1. Moves the blank, and the tile in the one field that equals its new cell. Notes the word
// and the constants of that tile's pattern. The move is in the low bits of the automaton word.
template <int kBits>
HWY_NOINLINE void Slide(const KernelView& view, Batch batch, NodeStack& stack) {
  constexpr uint32_t kEachField = kBits == 4 ? 0x11111111 : 0x02108421;
  const Words below_tops = All(kEachField * ((1 << (kBits - 1)) - 1));
  const Words steps = All(view.steps);
  const int pattern_count = view.pattern_count;
  uint32_t* summaries = batch.column(view.first_word);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words move = Low(Read(batch.column(Node::kAutomaton) + i), 3);
    const Words summary = Read(summaries + i);
    const Words blank = Field<kBits>(hn::Add(summary, hn::Shr(steps, hn::ShiftLeft<3>(move))), 0);
    const Words change = Field<kBits>(hn::Xor(summary, blank), 0);
    Write(hn::Xor(summary, change), summaries + i);

    const Words blanks = hn::Mul(blank, All(kEachField));
    Words fields = hn::Zero(kLanes), first_bit = fields, shape = fields;
#pragma GCC unroll 8
    for (int p = 0; p < kMaxPatterns; ++p) {
      if (p == pattern_count) break;
      const KernelView::Pattern& pattern = view.patterns[p];
      uint32_t* column = summaries + (1 + p) * NodeStack::kColumnLength + i;
      const Words differ = hn::Xor(Read(column), blanks);
      const Words nonzero = hn::Or(hn::Add(hn::And(differ, below_tops), below_tops), differ);
      const Words top = hn::AndNot(nonzero, All(pattern.field_tops));
      const Words after = hn::Xor(Read(column), hn::Mul(hn::ShiftRight<kBits - 1>(top), change));
      Write(after, column);
      const Words elsewhere = hn::VecFromMask(kLanes, IsZero(top));
      fields = hn::Or(fields, hn::AndNot(elsewhere, after));
      first_bit = hn::Or(first_bit, hn::AndNot(elsewhere, All(pattern.first_bit)));
      shape = hn::Or(shape, hn::AndNot(elsewhere, All(pattern.shape)));
    }
    Write(fields, stack.fields + i);
    Write(first_bit, stack.entries + i);
    Write(shape, stack.shapes + i);
  }
}

// Step 2. Finds the cells that the pattern occupies, in the form that leads to its row of the
// CohortIndex.
template <int kBits>
HWY_NOINLINE void FindCells(Batch batch, NodeStack& stack) {
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words fields = Read(stack.fields + i);
    // Each field without a tile is about to add the last cell that it can name.
    const Words spare = Low(Read(stack.shapes + i), 7);
    Words cells = hn::ShiftLeft<(1 << kBits) - 1>(hn::Sub(hn::Zero(kLanes), spare));
#pragma GCC unroll 8
    for (int tile = 0; tile < 32 / kBits; ++tile) {
      cells = hn::Add(cells, hn::Shl(All(1), Field<kBits>(fields, tile)));
    }
    cells = hn::IfThenElseZero(InUse(batch, i), cells);
    if constexpr (kBits == 4) {
      Write(hn::Mul(cells, All(CohortIndex::kDirectRowWords)), stack.reads + i);
    } else {
      Write(Low(cells, CohortIndex::kHighStart - 1), stack.reads + i);
      Write(hn::ShiftRight<CohortIndex::kLowCells>(cells), stack.highs + i);
    }
  }
}

// Placement::OrderRank, across lanes.
template <int kBits>
HWY_INLINE Words OrderRank(Words fields) {
  Words rank = hn::Zero(kLanes);
#pragma GCC unroll 8
  for (int tile = 1; tile < 32 / kBits; ++tile) {
    Words later = hn::Zero(kLanes);
#pragma GCC unroll 8
    for (int other = 0; other < tile; ++other) {
      const Mask is_later = Less(Field<kBits>(fields, tile), Field<kBits>(fields, other));
      later = hn::Sub(later, hn::VecFromMask(kLanes, is_later));
    }
    rank = hn::Add(rank, hn::Mul(later, All(Factorial(tile))));
  }
  return rank;
}

// Step 3. Asks for that row, and meanwhile finds the table's row for the order of the tiles.
template <int kBits>
HWY_NOINLINE void FindRows(const uint32_t* index, Batch batch, NodeStack& stack) {
  const uint32_t* high_starts = index + CohortIndex::kHighStart;
  for (int i = 0; i < batch.count; i += kLaneCount) {
    // Plain loads, since the prefetch needs each sum on its own. Gathers were slower.
    for (int node = i; node < i + kLaneCount; ++node) {
      uint32_t& row = stack.reads[node];
      if constexpr (kBits == 5) row = index[row] + high_starts[stack.highs[node]];
      hwy::Prefetch(index + row);
    }
    const Words rank = OrderRank<kBits>(Read(stack.fields + i));
    const Words cohorts =
        hn::ShiftRight<KernelView::Pattern::kCohortsShift>(Read(stack.shapes + i));
    Write(hn::Add(Read(stack.entries + i), hn::Mul(rank, cohorts)), stack.entries + i);
  }
}

// Step 4. Adds the cohort, as CohortIndex::Find gives it, and asks for the table's entry.
template <int kBits>
HWY_NOINLINE void FindEntries(const KernelView& view, Batch batch, NodeStack& stack) {
  const uint32_t* summaries = batch.column(view.first_word);
  const uint32_t* index = view.cohorts;
  const uint32_t* table = view.table;
  int i = 0;
  for (; i < batch.count; i += kLaneCount) {
    const Words blank = Field<kBits>(Read(summaries + i), 0);
    const Words cohorts = Gather(index, hn::Add(Read(stack.reads + i), hn::ShiftRight<2>(blank)));
    const Words region = Low(hn::Shr(cohorts, hn::Mul(Low(blank, 3), All(3))), 7);
    const Words cohort = hn::Add(hn::ShiftRight<CohortIndex::kRegionBits>(cohorts), region);
    const Words entry = hn::Add(Read(stack.entries + i), cohort);
    Write(entry, stack.entries + i);
    Write(hn::IfThenElseZero(InUse(batch, i), hn::ShiftRight<5>(entry)), stack.reads + i);
    // One vector behind, so as not to wait for this one.
    if (i > 0) Prefetch(table, stack.reads + i - kLaneCount);
  }
  if (i > 0) Prefetch(table, stack.reads + i - kLaneCount);
}

// Limit::MaxEstimate, across lanes.
HWY_INLINE Words MaxEstimate(const Limit& limit, Words depth) {
  const Ints gamble = hn::ShiftRight<Limit::kFractionBits>(
      Signed(hn::Sub(All(limit.reach), hn::Mul(depth, All(limit.slope)))));
  return Unsigned(hn::Max(Signed(hn::Sub(All(limit.exhaustive), depth)),
                          hn::Min(Signed(hn::Sub(All(limit.longest), depth)), gamble)));
}

// Step 5. Reads the entry's bit, updates the distances, and chooses the nodes within the limit.
inline void Judge(const KernelView& view, Limit limit, Batch batch, NodeStack& stack) {
  uint32_t* summaries = batch.column(view.first_word);
  const uint32_t* table = view.table;
  for (int i = 0, vector = 0; i < batch.count; i += kLaneCount, ++vector) {
    const Words word = Gather(table, Read(stack.reads + i));
    const Words bit = hn::Shr(word, Low(Read(stack.entries + i), 31));
    const Words shift =
        Low(hn::ShiftRight<KernelView::Pattern::kResidueShift>(Read(stack.shapes + i)), 31);
    Words summary = Read(summaries + i);
    const Words residue = hn::Shr(summary, shift);
    // Bit 0 of the distance always flips. Bit 1 flips going up from odd, or down from even.
    const Words flips = Low(hn::Xor(bit, hn::ShiftRight<1>(residue)), 1);
    const Words down = Low(hn::Xor(flips, residue), 1);
    summary = hn::Xor(summary, hn::Shl(hn::Add(hn::Add(flips, flips), All(1)), shift));
    summary = hn::Sub(hn::Add(summary, All(1 << ViewState::kEstimateShift)),
                      hn::ShiftLeft<ViewState::kEstimateShift + 1>(down));
    Write(summary, summaries + i);

    const Words depth = Low(Read(batch.column(Node::kLink) + i), Node::kDepthMask);
    const Words estimate = hn::ShiftRight<ViewState::kEstimateShift>(summary);
    const Mask beyond = Less(MaxEstimate(limit, depth), estimate);
    stack.chosen[vector] = LaneSet(hn::AndNot(beyond, InUse(batch, i)));
  }
}

}  // namespace puzzle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
