#include "engines/idastar/kernel.h"

#include <algorithm>

// Highway compiles this file once for each of these instruction sets that the architecture has.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/idastar/kernel.cc"
#include <hwy/foreach_target.h>

// These must follow foreach_target.h.
#include "engines/idastar/lanes-inl.h"
#include "engines/idastar/lookup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::HWY_NAMESPACE {
namespace {

// Copies nodes until there is one for each move, which is the lowest that its state still has.
void CopyForEachMove(Batch& batch, NodeStack& stack) {
  uint32_t* states = batch.column(Node::kAutomaton);
  for (int first = 0;;) {
    uint8_t any = 0;
    for (int i = first, vector = 0; i < batch.count; i += kLaneCount, ++vector) {
      const Words others = Low(WithoutLowestBit(Read(states + i)), Automaton::kMoveMask);
      any |= stack.chosen[vector] = LaneSet(hn::AndNot(IsZero(others), InUse(batch, i)));
    }
    if (any == 0) return;
    first = std::exchange(batch.count, Pack(batch, stack.chosen, first, batch.count));
    for (int i = first; i < batch.count; i += kLaneCount) {
      Write(WithoutLowestBit(Read(states + i)), states + i);
    }
  }
}

// Makes each node a move deeper. Its automaton word becomes the index of its next state.
void ChooseMoves(Batch batch) {
  uint32_t* states = batch.column(Node::kAutomaton);
  uint32_t* links = batch.column(Node::kLink);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words state = Read(states + i);
    const Words bit = hn::Xor(state, WithoutLowestBit(state));
    const Words move = hn::Sub(hn::ShiftRight<1>(bit), hn::ShiftRight<3>(bit));
    Write(hn::Add(hn::ShiftRight<Automaton::kMoveBits>(state), move), states + i);
    Write(hn::Add(Read(links + i), All(1)), links + i);
  }
}

// Keeps the nodes that are within the limit in every view.
template <int kBits>
void Prune(const KernelTask& task, Batch& batch, NodeStack& stack) {
  for (const KernelView& view : task.views) {
    Slide<kBits>(view, batch, stack);
    FindCells<kBits>(batch, stack);
    FindRows<kBits>(view.cohorts, batch, stack);
    FindEntries<kBits>(view, batch, stack);
    // Most nodes that get this far survive, and will need their next state.
    for (int i = 0; &view == &task.views.back() && i < batch.count; ++i) {
      hwy::Prefetch(task.automaton.words() + batch.column(Node::kAutomaton)[i]);
    }
    Judge(view, task.limit, batch, stack);
    batch.count = Pack(batch, stack.chosen, 0, 0);
  }
}

// Gives each node its step in the trail and its next state.
void Admit(Automaton automaton, Batch batch, NodeStack& stack) {
  uint32_t* states = batch.column(Node::kAutomaton);
  uint32_t* links = batch.column(Node::kLink);
  const uint32_t first_step = std::exchange(stack.steps, stack.steps + batch.count);
  uint32_t* trail = stack.trail.data() + first_step;
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words index = hn::IfThenElseZero(InUse(batch, i), Read(states + i));
    Write(Gather(automaton.words(), index), states + i);

    const Words link = Read(links + i);
    const Words before = hn::ShiftRight<Node::kDepthBits>(link);
    const Words step = hn::Add(hn::Iota(kLanes, 0), All(first_step + i));
    Write(hn::Or(hn::ShiftLeft<2>(before), Low(index, 3)), trail + i);
    Write(hn::Or(hn::ShiftLeft<Node::kDepthBits>(step), Low(link, Node::kDepthMask)), links + i);
  }
}

uint32_t ShallowestGoal(Batch batch) {
  uint32_t goal = Node::kDepthMask;
  for (int i = 0; i < batch.count; ++i) {
    const uint32_t link = batch.column(Node::kLink)[i];
    const bool is_goal = ViewState{batch.column(Node::kViews)[i]}.estimate() == 0;
    if (is_goal && (link & Node::kDepthMask) < (goal & Node::kDepthMask)) goal = link;
  }
  return goal;
}

// Few nodes have no move, so the last node takes the place of each.
void DropDeadEnds(Batch& batch) {
  const uint32_t* states = batch.column(Node::kAutomaton);
  for (int i = (batch.count - 1) & -kLaneCount; i >= 0; i -= kLaneCount) {
    const Mask dead = IsZero(Low(Read(states + i), Automaton::kMoveMask));
    for (unsigned lanes = LaneSet(hn::And(dead, InUse(batch, i))); lanes != 0;) {
      const int lane = static_cast<int>(std::bit_width(lanes)) - 1;
      lanes ^= 1 << lane;
      --batch.count;
      for (int word = 0; word < batch.words; ++word) {
        batch.column(word)[i + lane] = batch.column(word)[batch.count];
      }
    }
  }
}

// Counts the gambles, and looks for goals.
void Survey(const KernelTask& task, Batch batch, KernelResult& result) {
  Mask goals = InUse(batch, batch.count);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    Ints summary = hn::Zero(kSignedLanes);
    for (const KernelView& view : task.views) {
      summary = hn::Max(summary, Signed(Read(batch.column(view.first_word) + i)));
    }
    const Words estimate = hn::ShiftRight<ViewState::kEstimateShift>(Unsigned(summary));
    const Words depth = Low(Read(batch.column(Node::kLink) + i), Node::kDepthMask);
    const Mask gambles = Less(All(task.limit.exhaustive), hn::Add(depth, estimate));
    result.gambles += hn::CountTrue(kLanes, hn::And(gambles, InUse(batch, i)));
    goals = hn::Or(goals, hn::And(IsZero(estimate), InUse(batch, i)));
  }
  if (!hn::AllFalse(kLanes, goals)) result.goal = ShallowestGoal(batch);
}

int BatchStart(int size) {
  if (size > NodeStack::kCrowded) return size - 1;
  return std::max(size - NodeStack::kBatch, 0) & -NodeStack::kBatchAlignment;
}

KernelResult ExpandLanes(const KernelTask& task, NodeStack& stack, int rounds) {
  const auto prune = ViewState::FieldBits(task.size) == 4 ? Prune<4> : Prune<5>;
  KernelResult result;
  for (; rounds > 0 && stack.size > 0 && !result.goal; --rounds) {
    if (stack.steps + NodeStack::kMaxChildren > stack.trail.size()) stack.CompactTrail();
    const int first = BatchStart(stack.size);
    Batch batch{stack.columns + first, stack.size - first, task.node_words};
    CopyForEachMove(batch, stack);
    ChooseMoves(batch);
    result.nodes += batch.count;
    prune(task, batch, stack);
    Admit(task.automaton, batch, stack);
    Survey(task, batch, result);
    DropDeadEnds(batch);
    stack.size = first + batch.count;
  }
  return result;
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
  const Size size = layout.size();
  for (const Move move : kMoves) {
    steps |= (size.Step(view.symmetry.Apply(move)) & 31u) << 8 * static_cast<int>(move);
  }
  for (int p = 0; p < pattern_count; ++p) {
    const puzzle::Pattern& pattern = layout.patterns()[p];
    const uint32_t shape = (MaxPatternTiles(size) - pattern.tiles) |
                           (ViewState::kResidueShift + 2 * p) << Pattern::kResidueShift |
                           pattern.cohorts << Pattern::kCohortsShift;
    patterns[p] = {0, pattern.first_bit, shape};
    for (int tile = 1; tile <= pattern.tiles; ++tile) {
      patterns[p].field_tops |= 1u << (ViewState::FieldBits(size) * tile - 1);
    }
  }
}

}  // namespace puzzle
#endif
