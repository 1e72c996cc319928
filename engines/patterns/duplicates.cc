#include "engines/patterns/duplicates.h"

#include <absl/container/flat_hash_set.h>
#include <absl/numeric/int128.h>

#include <atomic>

namespace puzzle::patterns {
namespace {

constexpr int kCellBits = 5;

// What a string does to a board. For each cell, it holds the cell where that piece began, XOR the
// blank's first cell. The blank is therefore 0.
using Effect = absl::uint128;

struct OpenString {
  Effect effect;
  uint64_t moves;
  uint8_t length;
  uint8_t blank;
};

OpenString Extend(const OpenString& string, Move move, int to) {
  const Effect tile = string.effect >> kCellBits * to & ((1 << kCellBits) - 1);
  return {string.effect ^ tile << kCellBits * to ^ tile << kCellBits * string.blank,
          string.moves << 2 | static_cast<uint64_t>(move), static_cast<uint8_t>(string.length + 1),
          static_cast<uint8_t>(to)};
}

// Returns, in order, the duplicates from `start` that do not begin with a shorter duplicate.
// Breadth-first search meets the strings in order, so it keeps the first with each effect.
BudgetVector<MoveString> DuplicatesFrom(Size size, uint8_t start, size_t max_strings, Host host) {
  const size_t capacity = max_strings + kMoves.size();
  absl::flat_hash_set<Effect, absl::Hash<Effect>, std::equal_to<>, BudgetAllocator<Effect>> seen(
      BucketsFor(capacity), host);
  BudgetVector<OpenString> queue(host);
  queue.reserve(capacity);
  OpenString& empty = queue.emplace_back(OpenString{.blank = start});
  for (int cell = 0; cell < size.cells(); ++cell) {
    empty.effect |= Effect(cell ^ start) << kCellBits * cell;
  }
  seen.insert(empty.effect);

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
      const OpenString next = Extend(string, move, to);
      if (seen.insert(next.effect).second) {
        queue.push_back(next);
      } else {
        duplicates.push_back({next.length, start, next.moves});
      }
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
