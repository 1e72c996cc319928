#include "engines/colouring/kernel.h"

#include <bit>

// Highway compiles this file once for each of these instruction sets that the architecture has.
// The AVX-512 is that with a population count.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3_DL | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/colouring/kernel.cc"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "engines/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::colouring::HWY_NAMESPACE {
namespace {

using namespace lanes::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

// Returns each lane's bit of `table`. Lanes that are not in use read the first.
HWY_INLINE Words ReadBits(const uint32_t* table, Words entries, Mask in_use) {
  const Words words = Gather(table, hn::IfThenElseZero(in_use, hn::ShiftRight<5>(entries)));
  return Low(hn::Shr(words, Low(entries, 31)), 1);
}

template <int kPlanes>
void ExpandPlanes(const Graph::Side& side, Batch parents, Batch& out) {
  Batch children = out;
  children.count = 0;
  for (int i = 0; i < parents.count; i += kLaneCount) {
    const Words place = Read(parents.column(Batch::kPlace) + i);
    const Words back = Read(parents.column(Batch::kBack) + i);
    for (const Step& step : side.steps) {
      const Words target = Translate(step.target.data(), side.places, place);
      const Mask is_barred = hn::Or(hn::Eq(target, back), hn::Eq(target, All(kNoPlace)));
      const Mask chosen = hn::AndNot(is_barred, FirstLanes(parents.count - i));
      const auto put = [&](int word, Words words) HWY_ATTR {
        Write(Packed(words, chosen), children.column(word) + children.count);
      };
      put(Batch::kPlace, target);
      put(Batch::kBack, place);
      put(Batch::kTag, Read(parents.column(Batch::kTag) + i));
      const Words lowered = Translate(step.lowered.data(), side.places, place);
      const Words raised = Translate(step.raised.data(), side.places, place);
      for (int word = Batch::kFirstPlane; word < Batch::kFirstPlane + kPlanes; ++word) {
        Words plane = Read(parents.column(word) + i);
        plane = hn::Or(hn::AndNot(lowered, plane),
                       hn::ShiftRightSame(hn::And(lowered, plane), step.lowering));
        put(word, hn::Or(hn::AndNot(raised, plane),
                         hn::ShiftLeftSame(hn::And(raised, plane), step.raising)));
      }
      for (int word = Batch::kFirstPlane + kPlanes; word < parents.words; ++word) {
        put(word, Read(parents.column(word) + i));
      }
      children.count += hn::CountTrue(kLanes, chosen);
    }
  }
  out.count = children.count;
}

template <int kPlanes>
void LocatePlanes(const Graph::Side& side, const Ranking::Side& range, const View& view,
                  Batch nodes, const uint32_t* table, uint32_t* entries) {
  const Ranking& ranking = *view.ranking;
  for (int i = 0; i < nodes.count; i += kLaneCount) {
    Words planes[kPlanes];
    for (int p = 0; p < kPlanes; ++p) planes[p] = Read(nodes.column(Batch::kFirstPlane + p) + i);
    const Words place = Read(nodes.column(Batch::kPlace) + i);
    Words entry = hn::Add(place, All(range.begin));
    Words left = hn::Not(Translate(side.blank.data(), side.places, place));
    const auto* member = view.members.data();
    const int* member_count = view.member_counts.data();
    const auto* terms = range.terms.data();
    for (const Ranking::Digit& digit : ranking.digits) {
      Words cells = hn::Zero(kLanes);
      for (const auto* end = member + *member_count++; member < end; ++member) {
        Words matches = hn::Xor(planes[0], All((*member)[0]));
        for (int p = 1; p < kPlanes; ++p)
          matches = hn::And(matches, hn::Xor(planes[p], All((*member)[p])));
        cells = hn::Or(cells, matches);
      }
      const Words next_left = hn::AndNot(cells, left);
      for (const auto* end = terms + digit.tiles; terms < end; ++terms) {
        const Words less_one = hn::Sub(cells, All(1));
        const Words below = hn::PopulationCount(hn::And(left, hn::AndNot(cells, less_one)));
        entry = hn::Add(entry, Translate(terms->data(), digit.cells, below));
        cells = hn::And(cells, less_one);
      }
      left = next_left;
    }
    Write(entry, entries + i);
    for (int node = i; node < std::min(i + kLaneCount, nodes.count); ++node) {
      hwy::Prefetch(table + entries[node] / 32);
    }
  }
}

// Opens a gap at the cell of `bit` by moving the later tiles up by one, and puts a tile of `colour`
// there.
template <int kPlanes>
HWY_INLINE void Insert(Words* planes, Words bit, Colour colour) {
  const Words later = hn::Sub(hn::Zero(kLanes), bit);
  for (int p = 0; p < kPlanes; ++p) {
    planes[p] = hn::Or(hn::Add(planes[p], hn::And(planes[p], later)), Low(bit, -(colour >> p & 1)));
  }
}

// Unranking is a long chain of lookups. Taking each link for several vectors in turn hides their
// latency.
constexpr int kUnrankedTogether = 128;
using TileCells = std::array<std::array<uint32_t, kUnrankedTogether>, kMaxCells>;

// Each tile, from the most significant on, stands on the last cell whose term still fits. What
// is left of each entry in `rests` is its place.
void FindCells(const Ranking& ranking, const Ranking::Side& side, const uint32_t* entries,
               int count, TileCells& cells, uint32_t* rests) {
  for (int i = 0; i < count; i += kLaneCount)
    Write(hn::Sub(Read(entries + i), All(side.begin)), &rests[i]);
  int first_tile = 0;
  for (const Ranking::Digit& digit : ranking.digits) {
    const int range = std::bit_ceil<unsigned>(digit.cells);
    for (int tile = first_tile + digit.tiles - 1; tile >= first_tile; --tile) {
      const uint32_t* terms = side.terms[tile].data();
      for (int i = 0; i < count; i += kLaneCount) {
        const Words rest = Read(&rests[i]);
        Words cell = hn::Zero(kLanes);
        for (int half = range / 2; half > 0; half /= 2) {
          const Words next = hn::Add(cell, All(half));
          cell = hn::IfThenElse(Less(rest, Translate(terms, range, next)), cell, next);
        }
        Write(hn::Sub(rest, Translate(terms, range, cell)), &rests[i]);
        Write(cell, &cells[tile][i]);
      }
    }
    first_tile += digit.tiles;
  }
}

template <int kPlanes>
void UnrankPlanes(const Ranking& ranking, const Ranking::Side& range, const Graph::Side& side,
                  Batch nodes) {
  TileCells cells;
  for (int i = 0; i < nodes.count; i += kLaneCount) {
    const int offset = i % kUnrankedTogether;
    if (offset == 0) {
      FindCells(ranking, range, nodes.column(Batch::kTag) + i,
                std::min(nodes.count - i, kUnrankedTogether), cells,
                nodes.column(Batch::kPlace) + i);
    }
    int tile = static_cast<int>(range.terms.size());
    // The board grows from the last colour, by inserting the others in the reverse order.
    Words planes[kPlanes];
    for (int p = 0; p < kPlanes; ++p) {
      planes[p] = All((ranking.last.colour >> p & 1) * (Only(ranking.last.tiles) - 1));
    }
    for (size_t index = ranking.digits.size(); index-- > 0;) {
      const Ranking::Digit& digit = ranking.digits[index];
      tile -= digit.tiles;
      for (int t = tile; t < tile + digit.tiles; ++t)
        Insert<kPlanes>(planes, hn::Shl(All(1), Read(&cells[t][offset])), digit.colour);
    }
    Insert<kPlanes>(
        planes, Translate(side.blank.data(), side.places, Read(nodes.column(Batch::kPlace) + i)),
        0);
    for (int p = 0; p < kPlanes; ++p) Write(planes[p], nodes.column(Batch::kFirstPlane + p) + i);
    Write(All(kNoPlace), nodes.column(Batch::kBack) + i);
  }
}

void ExpandLanes(const Graph& graph, int side, const Batch& parents, Batch& children) {
  constexpr std::array kByPlanes = {ExpandPlanes<3>, ExpandPlanes<4>, ExpandPlanes<5>};
  kByPlanes[graph.planes() - kMinPlanes](graph.side(side), parents, children);
}

void LocateLanes(const Graph& graph, const View& view, int side, const Batch& nodes,
                 const uint32_t* table, uint32_t* entries) {
  constexpr std::array kByPlanes = {LocatePlanes<3>, LocatePlanes<4>, LocatePlanes<5>};
  kByPlanes[graph.planes() - kMinPlanes](graph.side(side), view.ranking->sides[side], view, nodes,
                                         table, entries);
}

void UnrankLanes(const Graph& graph, const Ranking& ranking, int side, const Batch& nodes) {
  constexpr std::array kByPlanes = {UnrankPlanes<3>, UnrankPlanes<4>, UnrankPlanes<5>};
  kByPlanes[graph.planes() - kMinPlanes](ranking, ranking.sides[side], graph.side(side), nodes);
}

void PruneLanes(int planes, int view_index, int steps_left, const uint32_t* table,
                const uint32_t* entries, Batch& batch) {
  const Batch nodes = batch;
  uint32_t* slacks = nodes.column(Batch::kFirstPlane + planes + view_index / 4);
  const int shift = view_index % 4 * 8;
  int kept = 0;
  for (int i = 0; i < nodes.count; i += kLaneCount) {
    const Mask in_use = FirstLanes(nodes.count - i);
    const Words all_slacks = Read(slacks + i);
    const Words slack = Low(hn::ShiftRightSame(all_slacks, shift), 0xff);
    // A node that is nearer than its parent is at steps_left - 2 * slack. The table has bit 1.
    const Words if_nearer = Low(hn::Xor(slack, All(steps_left >> 1)), 1);
    const Words is_further = hn::Xor(if_nearer, ReadBits(table, Read(entries + i), in_use));
    const Mask chosen = hn::AndNot(Less(slack, is_further), in_use);
    Write(hn::Sub(all_slacks, hn::ShiftLeftSame(is_further, shift)), slacks + i);
    for (int word = 0; word < nodes.words; ++word) {
      Write(Packed(Read(nodes.column(word) + i), chosen), nodes.column(word) + kept);
    }
    kept += hn::CountTrue(kLanes, chosen);
  }
  batch.count = kept;
}

int ListBitsLanes(const uint32_t* words, int count, uint32_t first, int most, Batch& nodes) {
  const Words lane = hn::Iota(kLanes, 0);
  const Words lane_bit = hn::Shl(All(1), lane);
  uint32_t* tags = nodes.column(Batch::kTag);
  int listed = 0, word = 0;
  for (; word < count && listed < most; ++word) {
    if (words[word] == 0) continue;
    for (int bit = 0; bit < 32; bit += kLaneCount) {
      const Mask is_set = hn::TestBit(All(words[word] >> bit), lane_bit);
      Write(Packed(hn::Add(lane, All(first + 32 * word + bit)), is_set), tags + listed);
      listed += hn::CountTrue(kLanes, is_set);
    }
  }
  nodes.count = listed;
  return word;
}

int SelectLanes(const uint32_t* table, bool bit, const uint32_t* entries, int count,
                uint32_t* values) {
  int kept = 0;
  for (int i = 0; i < count; i += kLaneCount) {
    const Mask in_use = FirstLanes(count - i);
    const Mask chosen =
        hn::And(hn::Eq(ReadBits(table, Read(entries + i), in_use), All(bit)), in_use);
    Write(Packed(Read(values + i), chosen), values + kept);
    kept += hn::CountTrue(kLanes, chosen);
  }
  return kept;
}

}  // namespace
}  // namespace puzzle::colouring::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzle::colouring {

HWY_EXPORT(ExpandLanes);
HWY_EXPORT(LocateLanes);
HWY_EXPORT(UnrankLanes);
HWY_EXPORT(PruneLanes);
HWY_EXPORT(ListBitsLanes);
HWY_EXPORT(SelectLanes);

void Expand(const Graph& graph, int side, const Batch& parents, Batch& children) {
  HWY_DYNAMIC_DISPATCH(ExpandLanes)(graph, side, parents, children);
}

void Locate(const Graph& graph, const View& view, int side, const Batch& nodes,
            const uint32_t* table, uint32_t* entries) {
  HWY_DYNAMIC_DISPATCH(LocateLanes)(graph, view, side, nodes, table, entries);
}

void Unrank(const Graph& graph, const Ranking& ranking, int side, const Batch& nodes) {
  HWY_DYNAMIC_DISPATCH(UnrankLanes)(graph, ranking, side, nodes);
}

void Prune(int planes, int view_index, int steps_left, const uint32_t* table,
           const uint32_t* entries, Batch& nodes) {
  HWY_DYNAMIC_DISPATCH(PruneLanes)(planes, view_index, steps_left, table, entries, nodes);
}

int ListBits(const uint32_t* words, int count, uint32_t first, int most, Batch& nodes) {
  return HWY_DYNAMIC_DISPATCH(ListBitsLanes)(words, count, first, most, nodes);
}

int Select(const uint32_t* table, bool bit, const uint32_t* entries, int count, uint32_t* values) {
  return HWY_DYNAMIC_DISPATCH(SelectLanes)(table, bit, entries, count, values);
}

}  // namespace puzzle::colouring
#endif
