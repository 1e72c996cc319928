#include "engines/idastar/kernel.h"

// Highway compiles this file once for each of these instruction sets that the architecture has.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/idastar/kernel.cc"
#include <hwy/foreach_target.h>

// These must follow foreach_target.h.
#include "engines/idastar/batch-inl.h"
#include "engines/idastar/lookup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {
namespace {

// Makes a copy of each node for each of its moves. A copy stands for the lowest move in its state.
void CopyForEachMove(Batch& batch, NodeStack& stack) {
  uint32_t* states = batch.column(PackedNode::kAutomaton);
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
  uint32_t* states = batch.column(PackedNode::kAutomaton);
  uint32_t* links = batch.column(PackedNode::kLink);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words state = Read(states + i);
    const Words bit = hn::Xor(state, WithoutLowestBit(state));
    // This maps the bits 1, 2, 4, 8 to the moves 0, 1, 2, 3.
    const Words move = hn::Sub(hn::ShiftRight<1>(bit), hn::ShiftRight<3>(bit));
    Write(hn::Add(hn::ShiftRight<Automaton::kMoveBits>(state), move), states + i);
    Write(hn::Add(Read(links + i), All(1)), links + i);
  }
}

// Keeps the nodes that are within the cutoff in every view.
template <int kBits>
void Prune(const KernelTask& task, const Cutoff& cutoff, Batch& batch, NodeStack& stack) {
  for (const KernelView& view : task.views) {
    Slide<kBits>(view, batch, stack);
    FindCells<kBits>(batch, stack);
    FindRows<kBits>(view.cohorts, batch, stack);
    FindEntries<kBits>(view, batch, stack);
    // Most nodes that reach the last view survive, and will need their next state.
    for (int i = 0, end = &view == &task.views.back() ? batch.count : 0; i < end; ++i) {
      hwy::Prefetch(task.automaton.words() + batch.column(PackedNode::kAutomaton)[i]);
    }
    UpdateHeuristics(view, cutoff, batch, stack);
    batch.count = Pack(batch, stack.chosen, 0, 0);
  }
}

// Records the last step of each node's path, and gives the node its next state.
void RecordSteps(Automaton automaton, Batch batch, NodeStack& stack) {
  uint32_t* states = batch.column(PackedNode::kAutomaton);
  uint32_t* links = batch.column(PackedNode::kLink);
  const uint32_t first_step = std::exchange(stack.steps_used, stack.steps_used + batch.count);
  uint32_t* steps = stack.steps.data() + first_step;
  for (int i = 0; i < batch.count; i += kLaneCount) {
    const Words index = hn::IfThenElseZero(InUse(batch, i), Read(states + i));
    Write(Gather(automaton.words(), index), states + i);

    const Words link = Read(links + i);
    const Words before = hn::ShiftRight<PackedNode::kDepthBits>(link);
    const Words step = hn::Add(hn::Iota(kLanes, 0), All(first_step + i));
    Write(hn::Or(hn::ShiftLeft<2>(before), Low(index, 3)), steps + i);
    Write(hn::Or(hn::ShiftLeft<PackedNode::kDepthBits>(step), Low(link, PackedNode::kDepthMask)),
          links + i);
  }
}

uint32_t ShallowestGoal(Batch batch) {
  uint32_t goal = PackedNode::kDepthMask;
  for (int i = 0; i < batch.count; ++i) {
    const uint32_t link = batch.column(PackedNode::kLink)[i];
    const bool is_goal = batch.column(PackedNode::kViews)[i] >> ViewState::kHeuristicShift == 0;
    if (is_goal && (link & PackedNode::kDepthMask) < (goal & PackedNode::kDepthMask)) goal = link;
  }
  return goal;
}

// Removes the nodes that have no move. They are rare, so the last node takes the place of each.
void DropDeadEnds(Batch& batch) {
  const uint32_t* states = batch.column(PackedNode::kAutomaton);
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

// Counts the speculative nodes, and looks for goals.
void Classify(const KernelTask& task, int threshold, Batch batch, KernelResult& result) {
  Mask goals = InUse(batch, batch.count);
  for (int i = 0; i < batch.count; i += kLaneCount) {
    Ints summary = hn::Zero(kSignedLanes);
    for (const KernelView& view : task.views) {
      summary = hn::Max(summary, Signed(Read(batch.column(view.first_word) + i)));
    }
    const Words heuristic = hn::ShiftRight<ViewState::kHeuristicShift>(Unsigned(summary));
    const Words depth = Low(Read(batch.column(PackedNode::kLink) + i), PackedNode::kDepthMask);
    const Mask beyond = Less(All(threshold), hn::Add(depth, heuristic));
    result.speculative_nodes += hn::CountTrue(kLanes, hn::And(beyond, InUse(batch, i)));
    goals = hn::Or(goals, hn::And(IsZero(heuristic), InUse(batch, i)));
  }
  if (!hn::AllFalse(kLanes, goals)) result.goal = ShallowestGoal(batch);
}

int BatchStart(int size) {
  if (size > NodeStack::kCrowded) return size - 1;
  return std::max(size - NodeStack::kBatch, 0) & -NodeStack::kBatchAlignment;
}

KernelResult ExpandLanes(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack,
                         int rounds) {
  const auto prune = task.slot_bits == 4 ? Prune<4> : Prune<5>;
  KernelResult result;
  for (; rounds > 0 && stack.size > 0 && !result.goal; --rounds) {
    if (stack.steps_used + NodeStack::kMaxChildren > stack.steps.size()) stack.CompactSteps();
    const int first = BatchStart(stack.size);
    Batch batch{stack.columns + first, stack.size - first, task.node_words};
    CopyForEachMove(batch, stack);
    ChooseMoves(batch);
    result.nodes += batch.count;
    prune(task, cutoff, batch, stack);
    RecordSteps(task.automaton, batch, stack);
    Classify(task, cutoff.threshold, batch, result);
    DropDeadEnds(batch);
    stack.size = first + batch.count;
  }
  return result;
}

}  // namespace
}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle::idastar {

HWY_EXPORT(ExpandLanes);

KernelResult Expand(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack, int rounds) {
  return HWY_DYNAMIC_DISPATCH(ExpandLanes)(task, cutoff, stack, rounds);
}

KernelView::KernelView(const View& view, int first_word)
    : table(view.table.words),
      cohorts(view.table.cohorts.words()),
      first_word(first_word),
      pattern_count(static_cast<int>(view.patterns().size())) {
  const Size size = view.size();
  for (const Move move : kMoves) {
    offsets |= (size.Step(view.symmetry.Apply(move)) & 31u) << 8 * static_cast<int>(move);
  }
  for (int p = 0; p < pattern_count; ++p) {
    const Pattern& pattern = view.patterns()[p];
    const uint32_t shape = (patterns::MaxPatternTiles(size) - pattern.tiles) |
                           (ViewState::kResidueShift + 2 * p) << KernelPattern::kResidueShift |
                           pattern.cohorts << KernelPattern::kCohortsShift;
    patterns[p] = {0, pattern.first_bit, shape};
    for (int tile = 1; tile <= pattern.tiles; ++tile) {
      patterns[p].slot_tops |= 1u << (ViewState::SlotBits(size) * tile - 1);
    }
  }
}

KernelTask::KernelTask(const ViewStates& states, Automaton automaton)
    : slot_bits(ViewState::SlotBits(states.front().view.size())), automaton(automaton) {
  for (const ViewState& state : states) {
    node_words += 1 + views.emplace_back(state.view, node_words).pattern_count;
  }
}

}  // namespace puzzle::idastar
#endif
