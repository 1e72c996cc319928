#include "engines/idastar/kernel.h"

// Highway compiles this file once for each of these instruction sets that the architecture has.
// The AVX-512 is that with shuffles of bytes.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3_DL | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/idastar/kernel.cc"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "engines/idastar/lookup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::idastar::HWY_NAMESPACE {
namespace {

// This is Cutoff::MaxHeuristic, across lanes.
HWY_INLINE Words MaxHeuristic(const Cutoff& cutoff, Words depth) {
  const auto [max_length, intercept, slope] = cutoff.speculation;
  const Ints line = hn::ShiftRight<Speculation::kFractionBits>(
      Signed(hn::Sub(All(intercept), hn::Mul(depth, All(slope)))));
  return Unsigned(hn::Max(Signed(hn::Sub(All(cutoff.threshold), depth)),
                          hn::Min(Signed(hn::Sub(All(max_length), depth)), line)));
}

// For each set of moves, this lists them. A parent with none has one child all the same.
struct ChildMoves {
  std::array<uint8_t, kMoves.size()> moves{NodeColumns::kNoMove};
  uint32_t count = 1;
};
constexpr auto kChildMoves = [] {
  std::array<ChildMoves, Automaton::kMoveMask + 1> lists;
  for (size_t set = 1; set < lists.size(); ++set) {
    lists[set].count = 0;
    for (const Move move : kMoves) {
      if (set & Bit(move)) lists[set].moves[lists[set].count++] = std::to_underlying(move);
    }
  }
  return lists;
}();

// Takes `count` nodes off the stack, and fills the batch with a copy of each for each of its moves.
// Returns the number of those moves.
HWY_NOINLINE int CopyForEachMove(const KernelTask& task, const Cutoff cutoff, int count,
                                 NodeStack& stack) {
  Batch& batch = stack.batch;
  const int first = stack.size -= count;
  int dead_ends = 0;
  for (int i = 0; i < count; i += kLaneCount) {
    const Words state = Read(stack.states + first + i), link = Read(stack.links + first + i);
    Write(state, batch.parent_states + i);
    Write(link, batch.parent_links + i);
    const Words depth = hn::Add(Low(link, NodeStack::kDepthMask), All(1));
    const Words max_length = hn::Add(depth, MaxHeuristic(cutoff, depth));
    const Ints max_cost = hn::ShiftRight<1>(Signed(hn::Sub(max_length, All(task.parity))));
    WriteNarrowed(Unsigned(max_cost), stack.column(NodeColumns::kMaxCost) + first + i);
    const Mask is_dead_end = IsZero(Low(state, Automaton::kMoveMask));
    dead_ends += hn::CountTrue(kLanes, hn::And(is_dead_end, FirstLanes(count - i)));
  }

  uint8_t* moves = stack.batch_column(NodeColumns::kMove);
  uint8_t* parents = stack.batch_column(NodeColumns::kParent);
  size_t children = 0;
  for (int parent = 0; parent < count; ++parent) {
    const ChildMoves& list = kChildMoves[batch.parent_states[parent] & Automaton::kMoveMask];
    std::memcpy(moves + children, list.moves.data(), kMoves.size());
    std::memset(parents + children, parent, kMoves.size());
    children += list.count;
  }
  for (size_t i = 0; i < children; i += kByteCount) {
    const ByteSpreading spreading(parents + i);
    spreading.Copy(stack.column(NodeColumns::kMaxCost) + first,
                   stack.batch_column(NodeColumns::kMaxCost) + i);
    CopyColumns(spreading, stack, NodeColumns::kCells, task.columns, first,
                NodeStack::kBatchStart + i);
  }
  batch.count = static_cast<int>(children);
  return batch.count - dead_ends;
}

// Makes each node's move. This is PieceCells::Slide, across lanes.
HWY_NOINLINE void Slide(const KernelTask& task, NodeStack& stack) {
  alignas(16) uint8_t steps[16] = {};
  for (const Move move : kMoves) steps[std::to_underlying(move)] = task.size.Step(move);
  const int pieces = task.size.cells();
  for (int i = NodeStack::kBatchStart, end = i + stack.batch.count; i < end; i += kByteCount) {
    uint8_t* blanks = stack.column(NodeColumns::kCells + task.blank_home) + i;
    const Bytes from = Read(blanks);
    const Bytes to =
        hn::Add(from, Translate<16>(steps, Read(stack.column(NodeColumns::kMove) + i)));
    Bytes tile = hn::Zero(kBytes), name = tile;
    uint8_t* cells = stack.column(NodeColumns::kCells) + i;
#pragma GCC unroll 4
    for (int piece = 0; piece < pieces; ++piece, cells += NodeStack::kColumnLength) {
      const ByteMask slides = hn::Eq(Read(cells), to);
      Write(hn::IfThenElse(slides, from, Read(cells)), cells);
      tile = hn::IfThenElse(slides, name, tile);
      name = hn::Add(name, AllBytes(1));
    }
    Write(to, blanks);
    Write(tile, stack.column(NodeColumns::kTile) + i);
  }
}

// Gives each node from `first` to the top of the stack its own state, and the last step of its
// path.
HWY_NOINLINE void RecordSteps(const Automaton automaton, int first, NodeStack& stack) {
  const Batch& batch = stack.batch;
  const int count = stack.size - first;
  const uint8_t* moves = stack.column(NodeColumns::kMove) + first;
  const uint8_t* parents = stack.column(NodeColumns::kParent) + first;
  uint32_t* states = stack.states + first;
  uint32_t* links = stack.links + first;
  for (int i = 0; i < count; ++i) {
    const size_t parent = parents[i];
    const Automaton::State state = automaton.Next(batch.parent_states[parent], Move{moves[i]});
    hwy::Prefetch(automaton.words() + (state >> Automaton::kMoveBits));  // Its children read this.
    states[i] = state;
    links[i] = batch.parent_links[parent];
  }
  const uint32_t first_step = std::exchange(stack.steps_used, stack.steps_used + count);
  uint32_t* steps = stack.steps.data() + first_step;
  for (int i = 0; i < count; i += kLaneCount) {
    const Words link = Read(links + i);
    const Words before = hn::ShiftRight<NodeStack::kDepthBits>(link);
    Write(hn::Or(hn::ShiftLeft<2>(before), ReadWidened(moves + i)), steps + i);
    const Words depth = hn::Add(Low(link, NodeStack::kDepthMask), All(1));
    const Words step = hn::Add(hn::Iota(kLanes, 0), All(first_step + i));
    Write(hn::Or(hn::ShiftLeft<NodeStack::kDepthBits>(step), depth), links + i);
  }
}

// Counts the speculative nodes from `first` to the top of the stack, and looks for goals.
HWY_NOINLINE void Classify(const KernelTask& task, int threshold, int first, NodeStack& stack,
                           KernelResult& result) {
  const Bytes max_plain_cost = AllBytes(std::max(threshold - task.parity, 0) / 2);
  for (int i = first; i < stack.size; i += kByteCount) {
    Bytes cost = hn::Zero(kBytes);
    for (const KernelView& view : task.views) {
      cost = hn::Max(cost, Read(stack.column(view.first_column) + i));
    }
    result.speculative_nodes +=
        std::popcount(ByteSet(hn::Not(AtMost(cost, max_plain_cost)), stack.size - i));
  }
  const uint8_t* costs = stack.column(task.views.front().first_column);
  const auto depth_of = [](uint32_t link) { return link & NodeStack::kDepthMask; };
  for (int i = first; i < stack.size; i += kLaneCount) {
    const Words length = hn::Add(hn::ShiftLeft<1>(ReadWidened(costs + i)), All(task.parity));
    const Mask is_goal = hn::Eq(length, Low(Read(stack.links + i), NodeStack::kDepthMask));
    unsigned goals = LaneSet(hn::And(is_goal, FirstLanes(stack.size - i)));
    for (; goals != 0; goals &= goals - 1) {
      const uint32_t link = stack.links[i + std::countr_zero(goals)];
      if (!result.goal || depth_of(link) < depth_of(*result.goal)) result.goal = link;
    }
  }
}

using RankFunction = void(const KernelTask&, const KernelView&, NodeStack&, int, int, Ranks&);

template <int kCells, int kTiles>
RankFunction* ChooseRanking(int tiles) {
  if constexpr (kTiles > 3) {
    if (tiles < kTiles) return ChooseRanking<kCells, kTiles - 1>(tiles);
  }
  return RankPlacements<kCells, kTiles>;
}

// Returns the most tiles in a pattern of any board with over `fewest` and up to `most` cells.
constexpr int MostTiles(int fewest, int most) {
  int tiles = 0;
  for (int height = 2; height * height <= most; ++height) {
    for (int width = fewest / height + 1; width * height <= most; ++width) {
      tiles = std::max(tiles, patterns::MaxPatternTiles({width, height}));
    }
  }
  return tiles;
}

RankFunction* ChooseRanking(int cells, int tiles) {
  if (cells <= 16) return ChooseRanking<16, MostTiles(0, 16)>(tiles);
  if (cells <= 32) return ChooseRanking<32, MostTiles(16, 32)>(tiles);
  return ChooseRanking<64, MostTiles(32, 64)>(tiles);
}

KernelResult ExpandLanes(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack,
                         int max_parents, uint64_t nodes) {
  RankFunction* const rank =
      ChooseRanking(task.size.cells(), task.views.front().view.index.max_tiles());
  Batch& batch = stack.batch;
  Ranks ranks;
  KernelResult result;
  while (result.nodes < nodes && !stack.empty() && !result.goal) {
    if (stack.steps_used + Batch::kRoom > stack.steps.size()) stack.CompactSteps();

    // Step 1: make the children of the nodes on top of the stack.
    const bool is_crowded = stack.size > NodeStack::kCrowded;
    const int parents = is_crowded ? 1 : std::min(stack.size, max_parents);
    result.nodes += CopyForEachMove(task, cutoff, parents, stack);
    Slide(task, stack);

    // Step 2: look them up in each view. Those that pass the last one go on the stack.
    const int first_new = stack.size;
    for (const KernelView& view : task.views) {
      for (int first = 0; first < batch.count; first += kChunk) {
        const int count = std::min(kChunk, batch.count - first);
        rank(task, view, stack, first, count, ranks);
        FetchEntries(view, batch, first, count, ranks);
      }
      const int to = &view == &task.views.back() ? first_new : NodeStack::kBatchStart;
      batch.count = UpdateAndPrune(task, view, stack, to) - to;
    }
    stack.size += batch.count;

    // Step 3: note their paths, and look for the goal.
    RecordSteps(task.automaton, first_new, stack);
    Classify(task, cutoff.threshold, first_new, stack, result);
  }
  return result;
}

}  // namespace
}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle::idastar {

HWY_EXPORT(ExpandLanes);

KernelResult Expand(const KernelTask& task, const Cutoff& cutoff, NodeStack& stack, int max_parents,
                    uint64_t nodes) {
  return HWY_DYNAMIC_DISPATCH(ExpandLanes)(task, cutoff, stack, max_parents, nodes);
}

KernelView::KernelView(const View& view, int first_column)
    : view(view), first_column(first_column) {
  for (int p = 0; p < view.pattern_count(); ++p) cohorts[p] = view.Table(p).pattern->cohorts();
}

KernelTask::KernelTask(const PieceCells& board, const ViewStates& states, Automaton automaton)
    : size(board.size),
      blank_home(board.blank_home),
      parity(states.front().heuristic % 2),
      automaton(automaton),
      columns(NodeColumns::kCells + size.cells()) {
  for (const ViewState& state : states) {
    views.emplace_back(state.view, columns);
    columns += NodeColumns::OfView(state.view.pattern_count());
  }
}

}  // namespace puzzle::idastar
#endif
