#include "engines/patterns/duplicates.h"

#include <absl/hash/hash.h>
#include <absl/numeric/int128.h>

#include <algorithm>
#include <atomic>
#include <iterator>

namespace puzzle {
namespace {

constexpr size_t kStringsPerPoll = 1 << 11;
constexpr int kCellBits = 5;

// A string that is no duplicate, and its effect.
struct Walk {
  absl::uint128 board;  // For each cell, the cell where its piece began, XOR the start.
  uint64_t moves;
  uint8_t length;
  uint8_t blank;
};

// Walks in the order in which they were added, no two with the same effect.
class WalkSet {
 public:
  WalkSet(size_t capacity, BuildHost& host)
      : mask_(std::bit_ceil(2 * capacity) - 1), walks_(host, capacity), slots_(host, mask_ + 1) {}

  size_t size() const { return size_; }
  const Walk& operator[](size_t index) const { return walks_[index]; }

  // False if the set has a walk with this effect.
  bool Add(const Walk& walk) {
    size_t slot = absl::Hash<absl::uint128>()(walk.board) & mask_;
    for (; slots_[slot] != 0; slot = (slot + 1) & mask_) {
      if (walks_[slots_[slot] - 1].board == walk.board) return false;
    }
    walks_[size_++] = walk;
    slots_[slot] = size_;
    return true;
  }

 private:
  size_t mask_;
  size_t size_ = 0;
  Scratch<Walk> walks_;
  Scratch<uint32_t> slots_;  // One more than an index into walks_, or 0.
};

Walk Extend(const Walk& walk, Move move, int to) {
  // The blank's own field is 0, so two XORs swap it with the tile's.
  const absl::uint128 tile = walk.board >> kCellBits * to & ((1 << kCellBits) - 1);
  return {walk.board ^ tile << kCellBits * to ^ tile << kCellBits * walk.blank,
          walk.moves << 2 | static_cast<uint64_t>(move), static_cast<uint8_t>(walk.length + 1),
          static_cast<uint8_t>(to)};
}

// The duplicates from `start` whose every prefix is none, in order. Breadth-first search meets the
// strings in order, so the first to have an effect is the one to keep.
std::vector<MoveString> DuplicatesFrom(Size size, uint8_t start, size_t limit, BuildHost& host) {
  WalkSet walks(limit + kMoves.size(), host);
  Walk empty{.blank = start};
  for (int cell = 0; cell < size.cells(); ++cell) {
    empty.board |= absl::uint128(cell ^ start) << kCellBits * cell;
  }
  walks.Add(empty);

  std::vector<MoveString> duplicates;
  for (size_t i = 0; i < walks.size() && walks.size() <= limit; ++i) {
    const Walk& walk = walks[i];
    if (walk.length == MoveString::kMaxLength || (i % kStringsPerPoll == 0 && !host.Poll())) break;
    for (const Move move : kMoves) {
      const int to = size.Neighbor(walk.blank, move);
      // A longer string that ends by undoing a move contains the duplicate of those two moves.
      const bool undoes = walk.length > 1 && Opposite(move) == static_cast<Move>(walk.moves & 3);
      if (to < 0 || undoes) continue;
      const Walk next = Extend(walk, move, to);
      if (!walks.Add(next)) duplicates.push_back({next.length, start, next.moves});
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

std::vector<MoveString> FindDuplicates(Size size, size_t strings_per_cell, BuildHost& host) {
  std::vector<std::vector<MoveString>> by_start(size.cells());
  std::atomic<int> done = 0;
  host.ParallelFor(size.cells(), [&](size_t start) {
    by_start[start] = DuplicatesFrom(size, start, strings_per_cell, host);
    host.ReportProgress(++done / (size.cells() + 1.0));
  });

  std::vector<MoveString> minimal;
  for (const std::vector<MoveString>& duplicates : by_start) {
    if (!host.Poll()) return {};
    std::vector<MoveString> kept;
    std::ranges::copy_if(duplicates, std::back_inserter(kept), [&](const MoveString& string) {
      const MoveString rest = WithoutFirstMove(size, string);
      return !std::ranges::binary_search(by_start[rest.start], rest);
    });
    std::vector<MoveString> merged(minimal.size() + kept.size());
    std::ranges::merge(minimal, kept, merged.begin());
    minimal = std::move(merged);
  }
  return minimal;
}

}  // namespace puzzle
