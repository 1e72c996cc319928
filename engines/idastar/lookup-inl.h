// ViewState::Update in view.cc, for a whole batch at once. Read that first: a test holds the two
// equal. Highway includes this file once for each instruction set.
//
// Lanes past a batch's nodes hold arbitrary values, which are zeroed before they become addresses.
#if defined(PUZZLE_IDASTAR_LOOKUP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_IDASTAR_LOOKUP_INL_H_
#undef PUZZLE_IDASTAR_LOOKUP_INL_H_
#else
#define PUZZLE_IDASTAR_LOOKUP_INL_H_
#endif

#include "engines/idastar/kernel.h"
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

// A set's number is too large for a byte, so it is summed digit by digit, in base 32. Eight such
// digits cannot overflow their byte. The last digit holds all the higher bits.
constexpr int kDigitBits = 5, kDigits = 4;

// Entry [place][digit][cell - 1] is that digit of kRankTerms[place][cell].
alignas(64) constexpr auto kTermDigits = [] {
  std::array<std::array<CellBytes, kDigits>, patterns::kMaxPatternTiles> digits{};
  for (int place = 0; place < patterns::kMaxPatternTiles; ++place) {
    for (int cell = 1; cell <= patterns::kMaxTableCells; ++cell) {
      uint32_t rest = patterns::kRankTerms[place][cell];
      for (int digit = 0; digit < kDigits; ++digit, rest >>= kDigitBits) {
        digits[place][digit][cell - 1] = digit + 1 < kDigits ? rest % (1 << kDigitBits) : rest;
      }
    }
  }
  return digits;
}();

// A permutation's rank is summed in parts too. A part starts at each of these tiles.
constexpr std::array kPartStarts = {1, 5, 7};
constexpr int PartOf(int tile) { return (tile >= kPartStarts[1]) + (tile >= kPartStarts[2]); }

// Lookups start for this many nodes at a time, so that memory is read while the next are ranked.
constexpr int kChunk = 64;

// Scalar loops take the nodes in groups of this many, which spares most of their branches. A lane
// that only fills a group up reads the first entry of the first table.
constexpr int kGroup = 8;
constexpr int WholeGroups(int count) { return (count + kGroup - 1) / kGroup * kGroup; }

HWY_INLINE void ForEachInGroups(int count, const auto& body) {
  for (size_t first = 0; first < static_cast<size_t>(count); first += kGroup) {
#pragma GCC unroll 8
    for (size_t i = first; i < first + kGroup; ++i) body(i);
  }
}

// The stages of a lookup pass these on. Each has a value for each node of a chunk, about the
// pattern whose tile has slid, and in the cells of its mirror image.
struct Ranks {
  alignas(64) uint8_t blanks[kChunk];
  alignas(64) uint8_t set_digits[kDigits][kChunk];
  alignas(64) uint8_t permutation_parts[kPartStarts.size()][kChunk];
  alignas(64) uint32_t sets[kChunk];
  alignas(64) uint32_t rows[kChunk];
  alignas(64) CohortIndex::Entry index_entries[kChunk];
};

// Stage 1 ranks the placements of `count` nodes from `first` on, and finds their rows. It takes
// boards of up to kCells cells, with an index for kTiles tiles.
template <int kCells, int kTiles>
HWY_NOINLINE void RankPlacements(const KernelTask& task, const KernelView& view, NodeStack& stack,
                                 int first, int count, Ranks& ranks) {
  uint8_t* const own_patterns = stack.batch.patterns + first;
  const ViewLayout& layout = *view.view.layout;
  const std::span<const MirroredPattern> patterns = layout.patterns;
  const Bytes nowhere = AllBytes(task.size.cells());
  const size_t blank_offset = task.blank_home * NodeStack::kColumnLength;
  for (int i = 0; i < WholeGroups(count); i += kByteCount) {
    // Each lane takes the cells of its own pattern. A tile that this lacks is past the last cell.
    const Bytes tiles = Read(stack.batch_column(NodeColumns::kTile) + first + i);
    const Bytes numbers = Translate<kCells>(layout.pattern_of.data(), tiles);
    Write(hn::IfThenElseZero(Less(hn::Iota(kBytes, i), AllBytes(count)), numbers),
          own_patterns + i);
    const uint8_t* board = stack.batch_column(NodeColumns::kCells) + first + i;
    Bytes blank = nowhere, number = hn::Zero(kBytes);
    Bytes cells[kTiles];
#pragma GCC unroll 8
    for (Bytes& cell : cells) cell = nowhere;
    for (const MirroredPattern& pattern : patterns) {
      const ByteMask is_own = hn::Eq(numbers, number);
      number = hn::Add(number, AllBytes(1));
      const uint8_t* image = pattern.image.data();
      blank = hn::IfThenElse(is_own, Translate<kCells>(image, Read(board + blank_offset)), blank);
#pragma GCC unroll 8
      for (int tile = 0; tile < kTiles; ++tile) {
        if (tile == pattern.tiles) break;
        const Bytes cell = Read(board + pattern.pieces[tile] * NodeStack::kColumnLength);
        cells[tile] = hn::IfThenElse(is_own, Translate<kCells>(image, cell), cells[tile]);
      }
    }
    Write(blank, ranks.blanks + i);

    // This is Placement::PermutationRank, and an insertion sort of the cells on the way.
    Bytes parts[kPartStarts.size()] = {};
#pragma GCC unroll 8
    for (int tile = 1; tile < kTiles; ++tile) {
      const int part = PartOf(tile);
      const Bytes cell = cells[tile];
      Bytes later = hn::Zero(kBytes);
#pragma GCC unroll 8
      for (int place = tile - 1; place >= 0; --place) {
        const Bytes other = cells[place];
        later = hn::Sub(later, hn::VecFromMask(kBytes, Less(cell, other)));
        cells[place] = hn::Min(other, cells[place + 1]);
        cells[place + 1] = hn::Max(other, cells[place + 1]);
      }
      const int weight = patterns::Factorial(tile) / patterns::Factorial(kPartStarts[part]);
      parts[part] = hn::Add(parts[part], Times(later, weight));
    }
#pragma GCC unroll 8
    for (int part = 0; part <= PartOf(kTiles - 1); ++part) {
      Write(parts[part], ranks.permutation_parts[part] + i);
    }

    // This is CohortIndex::SetNumber.
#pragma GCC unroll 8
    for (int digit = 0; digit < kDigits; ++digit) {
      Bytes sum = digit == 0 ? cells[0] : hn::Zero(kBytes);
#pragma GCC unroll 8
      for (int place = 1; place < kTiles; ++place) {
        if (patterns::kRankTerms[place][kCells] >> kDigitBits * digit == 0) continue;
        const Bytes index = hn::Sub(cells[place], AllBytes(1));
        sum = hn::Add(sum, Translate<kCells>(kTermDigits[place][digit].data(), index));
      }
      Write(sum, ranks.set_digits[digit] + i);
    }
  }

  for (int i = 0; i < WholeGroups(count); i += kLaneCount) {
    Words set = ReadWidened(ranks.set_digits[kDigits - 1] + i);
#pragma GCC unroll 8
    for (int digit = kDigits - 2; digit >= 0; --digit) {
      set = hn::Add(hn::ShiftLeft<kDigitBits>(set), ReadWidened(ranks.set_digits[digit] + i));
    }
    Write(hn::IfThenElseZero(FirstLanes(count - i), set), ranks.sets + i);
    Words permutation = ReadWidened(ranks.permutation_parts[0] + i);
#pragma GCC unroll 8
    for (int part = 1; part <= PartOf(kTiles - 1); ++part) {
      const Words weight = All(patterns::Factorial(kPartStarts[part]));
      permutation =
          hn::Add(permutation, hn::Mul(ReadWidened(ranks.permutation_parts[part] + i), weight));
    }
    const Words cohorts =
        Translate(view.cohorts.data(), patterns.size(), ReadWidened(own_patterns + i));
    Write(hn::Mul(permutation, cohorts), ranks.rows + i);
  }
}

// Stage 2 is the rest of PatternTable::Locate but for the blank's region, and starts to fetch the
// entries. Scalar loops read memory, because gathers are no faster.
inline HWY_NOINLINE void FetchEntries(const KernelView& view, Batch& batch, int first, int count,
                                      Ranks& ranks) {
  const CohortIndex::Entry* index = view.view.index.entries();
  ForEachInGroups(count, [&](size_t i) HWY_ATTR { ranks.index_entries[i] = index[ranks.sets[i]]; });
  for (int i = 0; i < WholeGroups(count); i += kLaneCount) {
    const Mask in_use = FirstLanes(count - i);
    Words cohort, region_map;
    hn::LoadInterleaved2(kLanes, &ranks.index_entries[i].first_cohort, cohort, region_map);
    const Words blank = hn::IfThenElseZero(in_use, ReadWidened(ranks.blanks + i));
    Write(hn::Add(region_map, blank), batch.regions + first + i);
    const Words entry = hn::IfThenElseZero(in_use, hn::Add(Read(ranks.rows + i), cohort));
    WriteNarrowed(Low(entry, 7), batch.entry_bits + first + i);
    Write(hn::ShiftRight<3>(entry), ranks.rows + i);
  }
  const uint8_t* patterns = batch.patterns + first;
  const uint8_t** entry_bytes = batch.entry_bytes + first;
  ForEachInGroups(count, [&](size_t i) HWY_ATTR {
    entry_bytes[i] = view.view.tables[patterns[i]] + ranks.rows[i];
    hwy::Prefetch(entry_bytes[i]);
  });
}

// Stage 3 reads each node's entry into the lowest bit of a byte. A set has at most nine regions, so
// their entries lie within two bytes.
inline HWY_NOINLINE void ReadEntries(const uint8_t* index, const Batch& batch,
                                     uint8_t* HWY_RESTRICT entries) {
  ForEachInGroups(batch.count, [&](size_t i) HWY_ATTR {
    uint16_t bits;
    std::memcpy(&bits, batch.entry_bytes[i], sizeof(bits));
    entries[i] = unsigned{bits} >> (batch.entry_bits[i] + index[batch.regions[i]]);
  });
}

// Entry [column][p] has the lower bit of pattern p's residue, if that is in this column.
alignas(16) constexpr auto kResidueBits = [] {
  constexpr int kPerByte = NodeColumns::kResiduesPerByte;
  std::array<std::array<uint8_t, kMaxPatterns>, kMaxPatterns / kPerByte> bits{};
  for (int p = 0; p < kMaxPatterns; ++p) bits[p / kPerByte][p] = 1 << 2 * (p % kPerByte);
  return bits;
}();

// Stage 4 updates the residues and the cost. It packs the nodes that are still within the cutoff at
// the places from `to` on, and returns where they end.
inline HWY_NOINLINE int UpdateAndPrune(const KernelTask& task, const KernelView& view,
                                       NodeStack& stack, int to) {
  const Batch& batch = stack.batch;
  const int count = batch.count;
  alignas(64) uint8_t entries[Batch::kRoom];
  ReadEntries(view.view.index.bytes(), batch, entries);
  const int first_column = to == NodeStack::kBatchStart ? 0 : NodeColumns::kMove;
  const int view_columns = NodeColumns::OfView(view.view.pattern_count());
  for (int i = 0, node = NodeStack::kBatchStart; i < count; i += kByteCount, node += kByteCount) {
    const ByteMask is_clear = IsZero(hn::And(Read(entries + i), AllBytes(1)));
    const Bytes numbers = Read(batch.patterns + i);
    Bytes rises = hn::Zero(kBytes);
    for (int c = 1; c < view_columns; ++c) {
      uint8_t* column = stack.column(view.first_column + c) + node;
      const Bytes before = Read(column);
      const Bytes low = Translate<kMaxPatterns>(kResidueBits[c - 1].data(), numbers);
      const Bytes high = hn::Add(low, low);
      // Bit 0 of the distance always flips, and bit 1 becomes the entry. One more than the distance
      // has the XOR of its two bits there.
      const Bytes entry = hn::IfThenZeroElse(is_clear, high);
      const Bytes next_high = hn::Xor(before, hn::Add(hn::And(before, low), hn::And(before, low)));
      rises = hn::Or(rises, hn::AndNot(hn::Xor(next_high, entry), high));
      Write(hn::Or(hn::AndNot(high, hn::Xor(before, low)), entry), column);
    }
    uint8_t* costs = stack.column(view.first_column) + node;
    const Bytes cost = hn::Add(Read(costs), hn::Min(rises, AllBytes(1)));
    Write(cost, costs);
    const ByteMask is_within = AtMost(cost, Read(stack.column(NodeColumns::kMaxCost) + node));
    const Bytes moves = Read(stack.column(NodeColumns::kMove) + node);
    const ByteMask has_moved = Less(moves, AllBytes(NodeColumns::kNoMove));
    const uint64_t kept = ByteSet(hn::And(is_within, has_moved), count - i);
    CopyColumns(BytePacking(kept), stack, first_column, task.columns, node, to);
    to += std::popcount(kept);
  }
  return to;
}

}  // namespace puzzle::idastar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
