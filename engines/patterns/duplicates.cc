#include "engines/patterns/duplicates.h"

#include <absl/container/flat_hash_set.h>

#include <atomic>
#include <numeric>

namespace puzzle::patterns {
namespace {

// What a string does to a board: for each cell, the cell where that piece began.
using Effect = std::array<uint8_t, kMaxTableCells>;

struct OpenString {
  Effect effect;
  uint64_t moves;
  uint8_t length;
  uint8_t blank;
};

OpenString Extend(OpenString string, Move move, uint8_t to) {
  std::swap(string.effect[to], string.effect[std::exchange(string.blank, to)]);
  string.moves = string.moves << 2 | static_cast<uint64_t>(move);
  ++string.length;
  return string;
}

// Hashes and compares strings by their effects.
struct ByEffect {
  size_t operator()(const OpenString* string) const { return absl::HashOf(string->effect); }
  bool operator()(const OpenString* a, const OpenString* b) const { return a->effect == b->effect; }
};

// Returns, in order, the duplicates from `start` that do not begin with a shorter duplicate.
// Breadth-first search meets the strings in order, so it keeps the first with each effect.
BudgetVector<MoveString> DuplicatesFrom(Size size, uint8_t start, size_t max_strings, Host host) {
  const size_t capacity = max_strings + kMoves.size();
  absl::flat_hash_set<const OpenString*, ByEffect, ByEffect, BudgetAllocator<const OpenString*>>
      seen(BucketsFor(capacity), host);
  BudgetVector<OpenString> queue(host);
  queue.reserve(capacity);  // It never grows, so its strings stay where they are.
  OpenString& empty = queue.emplace_back(OpenString{.blank = start});
  std::iota(empty.effect.begin(), empty.effect.end(), 0);
  seen.insert(&empty);

  BudgetVector<MoveString> duplicates(host);
  for (size_t i = 0; i < queue.size() && queue.size() <= max_strings && GoesOn(host, i); ++i) {
    const OpenString& string = queue[i];
    if (string.length == MoveString::kMaxLength) break;
    for (const Move move : kMoves) {
      const int to = size.Neighbor(string.blank, move);
      // A longer string that ends by undoing a move contains the duplicate of those two moves.
      const bool undoes =
          string.length > 1 && Opposite(move) == static_cast<Move>(string.moves & 3);
      if (to < 0 || undoes) continue;
      const OpenString& next = queue.emplace_back(Extend(string, move, to));
      if (seen.insert(&next).second) continue;
      duplicates.push_back({next.length, start, next.moves});
      queue.pop_back();
    }
  }
  return duplicates;
}

MoveString WithoutFirstMove(Size size, const MoveString& string) {
  const uint8_t length = string.length - 1;
  return {length, static_cast<uint8_t>(size.Neighbor(string.start, string[0])),
          string.moves & ((uint64_t{1} << 2 * length) - 1)};
}

}  // namespace

BudgetVector<MoveString> FindDuplicates(Size size, size_t strings_per_cell, Host host) {
  std::vector by_start(size.cells(), BudgetVector<MoveString>(host));
  std::atomic<int> done = 0;
  host.ParallelFor(size.cells(), [&](uint64_t start, int) {
    by_start[start] = DuplicatesFrom(size, start, strings_per_cell, host);
    host.ReportProgress(++done / (size.cells() + 1.0));
  });

  BudgetVector<MoveString> minimal(host);
  size_t steps = 0;
  for (int length = 1; length <= MoveString::kMaxLength; ++length) {
    for (const auto& list : by_start) {
      for (const auto& string : std::ranges::equal_range(list, length, {}, &MoveString::length)) {
        if (!GoesOn(host, steps++)) return minimal;
        const MoveString rest = WithoutFirstMove(size, string);
        if (!std::ranges::binary_search(by_start[rest.start], rest)) minimal.push_back(string);
      }
    }
  }
  return minimal;
}

}  // namespace puzzle::patterns
