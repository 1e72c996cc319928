#include "engines/idastar/kernel.h"

#include <algorithm>

// Highway compiles this file once for each instruction set. SSSE3 would gain nothing over plain
// code.
#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/idastar/kernel.cc"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzle::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint32_t, 16> kLanes;
constexpr hn::RebindToSigned<decltype(kLanes)> kSignedLanes;
using Words = hn::Vec<decltype(kLanes)>;
using Ints = hn::Vec<decltype(kSignedLanes)>;
using Mask = hn::Mask<decltype(kLanes)>;

constexpr uint32_t kDepthMask = (1 << Node::kDepthBits) - 1;

HWY_INLINE int LaneCount() { return static_cast<int>(hn::Lanes(kLanes)); }
HWY_INLINE Words All(uint32_t value) { return hn::Set(kLanes, value); }
HWY_INLINE Words Read(const uint32_t* from) { return hn::LoadU(kLanes, from); }
HWY_INLINE void Write(Words words, uint32_t* to) { hn::StoreU(words, kLanes, to); }
HWY_INLINE Ints Signed(Words words) { return hn::BitCast(kSignedLanes, words); }
HWY_INLINE Words Unsigned(Ints ints) { return hn::BitCast(kLanes, ints); }
HWY_INLINE Words Low(Words words, uint32_t mask) { return hn::And(words, All(mask)); }
HWY_INLINE Mask IsZero(Words words) { return hn::Eq(words, hn::Zero(kLanes)); }
HWY_INLINE Mask Less(Words a, Words b) {
  return hn::RebindMask(kLanes, hn::Lt(Signed(a), Signed(b)));
}
HWY_INLINE Words Gather(const uint32_t* table, Words index) {
  return hn::GatherIndex(kLanes, table, Signed(index));
}
// The lanes that hold nodes, when `left` of them remain. The others must not form addresses.
HWY_INLINE Mask InUse(int left) { return Less(hn::Iota(kLanes, 0), All(left)); }
// The shuffle that brings the chosen lanes to the front, in order.
HWY_INLINE auto Packing(Mask chosen) {
  return hn::IndicesFromVec(kLanes, hn::Compress(hn::Iota(kLanes, 0), chosen));
}

// Moves the top `count` nodes to the batch, each as the child of its first untried move, and puts
// back those with more. A child's automaton word is, for now, the index of its state.
HWY_INLINE void Branch(const KernelTask& task, NodeStack& stack, int count) {
  const int words = task.node_words();
  const Words first_place = All(Node::kDepthBits - 2 * task.origin);
  const int first = stack.size - count;
  int kept = first;
  for (int i = 0; i < count; i += LaneCount()) {
    const Words state = Read(stack.columns[Node::kAutomaton] + first + i);
    const Words rest = hn::And(state, hn::Sub(state, All(1)));
    const Words bit = hn::Xor(state, rest);
    const Words move = hn::Sub(hn::ShiftRight<1>(bit), hn::ShiftRight<3>(bit));
    const Mask more = hn::AndNot(IsZero(Low(rest, Automaton::kMoveMask)), InUse(count - i));
    const auto packing = Packing(more);
    Write(hn::Add(hn::ShiftRight<Automaton::kMoveBits>(state), move),
          stack.batch[Node::kAutomaton] + i);
    Write(hn::TableLookupLanes(rest, packing), stack.columns[Node::kAutomaton] + kept);
    for (int word = Node::kPath; word < words; ++word) {
      const Words column = Read(stack.columns[word] + first + i);
      Write(column, stack.batch[word] + i);
      Write(hn::TableLookupLanes(column, packing), stack.columns[word] + kept);
    }
    kept += static_cast<int>(hn::CountTrue(kLanes, more));

    uint32_t* low = stack.batch[Node::kPath] + i;
    uint32_t* high = stack.batch[Node::kPath + 1] + i;
    const Words place = hn::Add(hn::ShiftLeft<1>(Low(Read(low), kDepthMask)), first_place);
    const Words half = hn::ShiftRight<5>(place);
    const Words placed = hn::Shl(move, Low(place, 31));
    Write(hn::Add(hn::Add(Read(low), All(1)), hn::IfThenElseZero(IsZero(half), placed)), low);
    Write(hn::Or(Read(high), hn::IfThenElseZero(hn::Eq(half, All(1)), placed)), high);
  }
  stack.size = kept;
}

// CohortIndex::Find, across lanes.
template <int kBits>
HWY_INLINE Words FindCohort(const uint32_t* index, Words occupied, Words blank, Mask in_use) {
  occupied = hn::IfThenElseZero(in_use, occupied);
  Words row = hn::Mul(occupied, All(CohortIndex::kDirectRowWords));
  if constexpr (kBits == 5) {
    row = hn::Add(
        Gather(index, Low(occupied, CohortIndex::kHighStart - 1)),
        Gather(index + CohortIndex::kHighStart, hn::ShiftRight<CohortIndex::kLowCells>(occupied)));
  }
  const Words entry = Gather(index, hn::Add(row, hn::ShiftRight<2>(blank)));
  const Words region = Low(hn::Shr(entry, hn::Mul(Low(blank, 3), All(3))), 7);
  return hn::Add(hn::ShiftRight<CohortIndex::kRegionBits>(entry), region);
}

// Placement::OrderRank across lanes, and the cells that the tiles occupy.
template <int kBits>
HWY_INLINE Words RankOrder(Words fields, Words tiles, Words& occupied) {
  constexpr int kTiles = 32 / kBits;
  HWY_ALIGN uint32_t cells[kTiles][16];
  Words rank = hn::Zero(kLanes);
  occupied = rank;
#pragma GCC unroll 8
  for (int tile = 0; tile < kTiles; ++tile) {
    Words cell = Low(hn::ShiftRightSame(fields, kBits * tile), (1 << kBits) - 1);
    // Four bits cannot say Placement::kNowhere, so the count of tiles must.
    if (kBits == 4) cell = hn::Or(cell, hn::ShiftRight<27>(hn::Sub(tiles, All(tile + 1))));
    Write(cell, cells[tile]);
    occupied = hn::Or(occupied, hn::Shl(All(1), cell));
    Words later = hn::Zero(kLanes);
#pragma GCC unroll 8
    for (int other = 0; other < tile; ++other) {
      later = hn::Sub(later, hn::VecFromMask(kLanes, Less(cell, Read(cells[other]))));
    }
    rank = hn::Add(rank, hn::Mul(later, All(Factorial(tile))));
  }
  occupied = Low(occupied, Only(kMaxTableCells) - 1);
  return rank;
}

// Makes each node's move in one view, and starts to fetch the entry of the pattern that changed.
template <int kBits>
HWY_INLINE void Slide(const KernelView& view, NodeStack& stack, int count) {
  constexpr uint32_t kEachField = kBits == 4 ? 0x11111111 : 0x02108421;
  const Words below_tops = All(kEachField * ((1 << (kBits - 1)) - 1));
  for (int i = 0; i < count; i += LaneCount()) {
    const Words move = Low(Read(stack.batch[Node::kAutomaton] + i), 3);
    const Words summary = Read(stack.batch[view.first_word] + i);
    const Words step = hn::Shr(All(view.steps), hn::ShiftLeft<3>(move));
    const Words blank = Low(hn::Add(summary, step), (1 << kBits) - 1);
    const Words change = Low(hn::Xor(summary, blank), (1 << kBits) - 1);
    Write(hn::Xor(summary, change), stack.batch[view.first_word] + i);

    // The tile that moves is in the one field that equals the blank's new cell.
    const Words blanks = hn::Mul(blank, All(kEachField));
    const Words changes = hn::Mul(change, All(kEachField));
    Words fields = hn::Zero(kLanes), first_bit = fields, shape = fields;
    for (int p = 0; p < view.pattern_count; ++p) {
      const KernelView::Pattern& pattern = view.patterns[p];
      uint32_t* column = stack.batch[view.first_word + 1 + p] + i;
      const Words before = Read(column);
      const Words differ = hn::Xor(before, blanks);
      const Words nonzero = hn::Or(hn::Add(hn::And(differ, below_tops), below_tops), differ);
      const Words top = hn::AndNot(nonzero, All(pattern.field_tops));
      const Words field = hn::Sub(hn::Add(top, top), hn::ShiftRight<kBits - 1>(top));
      const Words after = hn::Xor(before, hn::And(field, changes));
      Write(after, column);
      const Mask same = IsZero(top);
      fields = hn::IfThenElse(same, fields, after);
      first_bit = hn::IfThenElse(same, first_bit, All(pattern.first_bit));
      shape = hn::IfThenElse(same, shape, All(pattern.shape));
    }

    const Mask in_use = InUse(count - i);
    Words occupied;
    const Words rank = RankOrder<kBits>(fields, Low(shape, 0xff), occupied);
    const Words cohort = FindCohort<kBits>(view.cohorts, occupied, blank, in_use);
    const Words row = hn::Add(first_bit, hn::Mul(cohort, hn::ShiftRight<16>(shape)));
    const Words entry = hn::IfThenElseZero(in_use, hn::Add(row, rank));
    Write(hn::ShiftRight<5>(entry), stack.table_words + i);
    Write(hn::Or(Low(entry, 31), Low(shape, 0x1f00)), stack.readings + i);
    for (int lane = 0; lane < LaneCount(); ++lane) {
      hwy::Prefetch(view.table + stack.table_words[i + lane]);
    }
  }
}

// Reads the entries that Slide asked for, and returns the summaries that they give.
HWY_INLINE Words NewSummary(const KernelView& view, const NodeStack& stack, int i) {
  const Words reading = Read(stack.readings + i);
  const Words bit = hn::Shr(Gather(view.table, Read(stack.table_words + i)), Low(reading, 31));
  const Words summary = Read(stack.batch[view.first_word] + i);
  const Words shift = hn::ShiftRight<8>(reading);
  const Words residue = hn::Shr(summary, shift);
  // Bit 0 of the distance always flips. Bit 1 flips going up from odd, or down from even.
  const Words flips = Low(hn::Xor(bit, hn::ShiftRight<1>(residue)), 1);
  const Words down = Low(hn::Xor(flips, residue), 1);
  const Words flipped = hn::Xor(summary, hn::Shl(hn::Add(hn::Add(flips, flips), All(1)), shift));
  return hn::Sub(hn::Add(flipped, All(1 << ViewState::kEstimateShift)),
                 hn::ShiftLeft<ViewState::kEstimateShift + 1>(down));
}

// Limit::MaxEstimate, across lanes.
HWY_INLINE Words MaxEstimate(const Limit& limit, Words depth) {
  const Ints gamble = hn::ShiftRight<Limit::kFractionBits>(
      Signed(hn::Sub(All(limit.reach), hn::Mul(depth, All(limit.slope)))));
  return Unsigned(hn::Max(Signed(hn::Sub(All(limit.exhaustive), depth)),
                          hn::Min(Signed(hn::Sub(All(limit.longest), depth)), gamble)));
}

HWY_NOINLINE void NoteGoals(const NodeStack& stack, int first, Mask goals, KernelResult& result) {
  uint32_t is_goal[16];
  Write(hn::VecFromMask(kLanes, goals), is_goal);
  for (int lane = 0; lane < LaneCount(); ++lane) {
    if (is_goal[lane] == 0) continue;
    const uint64_t path = uint64_t{stack.batch[Node::kPath + 1][first + lane]} << 32 |
                          stack.batch[Node::kPath][first + lane];
    if (!result.goal || (path & kDepthMask) < (*result.goal & kDepthMask)) result.goal = path;
  }
}

// Keeps the nodes that one view finds within the limit, and returns how many. They stay in the
// batch for the next view or, after the last, take their automaton states and go on the stack.
template <bool kLast>
HWY_INLINE int Prune(const KernelTask& task, const KernelView& view, NodeStack& stack, int count,
                     KernelResult& result) {
  const int words = task.node_words();
  const Limit limit = task.limit;
  int kept = kLast ? stack.size : 0;
  for (int i = 0; i < count; i += LaneCount()) {
    const Words summary = NewSummary(view, stack, i);
    Write(summary, stack.batch[view.first_word] + i);
    const Words estimate = hn::ShiftRight<ViewState::kEstimateShift>(summary);
    const Words depth = Low(Read(stack.batch[Node::kPath] + i), kDepthMask);
    Mask keep = hn::AndNot(Less(MaxEstimate(limit, depth), estimate), InUse(count - i));
    if constexpr (kLast) {
      const Mask goals = hn::And(keep, IsZero(estimate));
      if (HWY_UNLIKELY(!hn::AllFalse(kLanes, goals))) NoteGoals(stack, i, goals, result);
      uint32_t* states = stack.batch[Node::kAutomaton] + i;
      const Words state = Gather(task.automaton.words(), hn::IfThenElseZero(keep, Read(states)));
      Write(state, states);
      keep = hn::AndNot(IsZero(Low(state, Automaton::kMoveMask)), keep);
    }
    const auto packing = Packing(keep);
    for (int word = 0; word < words; ++word) {
      uint32_t* to = kLast ? stack.columns[word] : stack.batch[word];
      Write(hn::TableLookupLanes(Read(stack.batch[word] + i), packing), to + kept);
    }
    kept += static_cast<int>(hn::CountTrue(kLanes, keep));
  }
  return kept;
}

template <int kBits>
KernelResult ExpandFields(const KernelTask& task, NodeStack& stack, int rounds) {
  KernelResult result;
  for (; rounds > 0 && stack.size > 0 && !result.goal; --rounds) {
    const int room = std::max(NodeStack::kCrowded - stack.size, 1);
    int count = std::min({stack.size, room, NodeStack::kBatch});
    result.nodes += count;
    Branch(task, stack, count);
    for (const KernelView& view : task.views) {
      Slide<kBits>(view, stack, count);
      if (&view != &task.views.back()) {
        count = Prune<false>(task, view, stack, count, result);
        continue;
      }
      for (int i = 0; i < count; ++i) {
        hwy::Prefetch(task.automaton.words() + stack.batch[Node::kAutomaton][i]);
      }
      stack.size = Prune<true>(task, view, stack, count, result);
    }
  }
  return result;
}

KernelResult ExpandLanes(const KernelTask& task, NodeStack& stack, int rounds) {
  return ViewState::FieldBits(task.size) == 4 ? ExpandFields<4>(task, stack, rounds)
                                              : ExpandFields<5>(task, stack, rounds);
}

}  // namespace
}  // namespace puzzle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle {

HWY_EXPORT(ExpandLanes);

KernelResult Expand(const KernelTask& task, NodeStack& stack, int rounds) {
  return HWY_DYNAMIC_DISPATCH(ExpandLanes)(task, stack, rounds);
}

KernelView::KernelView(const View& view, int first_word)
    : table(view.table.words),
      cohorts(view.table.cohorts.words()),
      first_word(first_word),
      steps(0),
      pattern_count(view.patterns()) {
  const TableLayout& layout = *view.table.layout;
  for (const Move move : kMoves) {
    steps |= (layout.size().Step(view.symmetry.Apply(move)) & 31u) << 8 * static_cast<int>(move);
  }
  const int bits = ViewState::FieldBits(layout.size());
  for (int p = 0; p < pattern_count; ++p) {
    const puzzle::Pattern& pattern = layout.patterns()[p];
    const uint32_t residue_shift = ViewState::kResidueShift + 2 * p;
    patterns[p] = {0, pattern.first_bit,
                   pattern.tiles | residue_shift << 8 | pattern.row_bits << 16};
    for (int tile = 1; tile <= pattern.tiles; ++tile) {
      patterns[p].field_tops |= 1u << (bits * tile - 1);
    }
  }
}

}  // namespace puzzle
#endif
