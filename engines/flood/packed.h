// Boards packed small, as keys for hash maps. Each packing offers:
//   Key                       a small value with == and an Abseil hash
//   Pack(position)            its key
//   At(key, cell)             the piece on a cell
//   Slide(key, blank, from)   the key after the tile on `from` slides into the cell `blank`
// A key is valid for as long as its packing.
#pragma once

#include <absl/hash/hash.h>
#include <absl/numeric/int128.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

#include "engines/flood/chunked_vector.h"
#include "engines/puzzle/position.h"

namespace puzzle::flood {

// Every cell in kBits bits of one integer. The blank is 0, so a slide is a shift.
template <typename Word, int kBits>
class DensePacking {
 public:
  static constexpr int kMaxCells = sizeof(Word) * 8 / kBits;

  // Unaligned, so that a map's slots have no padding and more of them stay in the cache.
  struct Key {
    std::array<std::byte, sizeof(Word)> bytes;

    Word word() const { return std::bit_cast<Word>(bytes); }

    friend bool operator==(Key a, Key b) { return a.word() == b.word(); }

    template <typename State>
    friend State AbslHashValue(State state, Key key) {
      return State::combine(std::move(state), key.word());
    }
  };

  DensePacking(const Position& start, Host /*host*/) : blank_home_(start.blank_home) {}

  static Key Pack(const Position& position) {
    Word word = 0;
    for (int cell = 0; cell < position.size.cells(); ++cell) {
      word |= static_cast<Word>(position.cells[cell] ^ position.blank_home) << (cell * kBits);
    }
    return std::bit_cast<Key>(word);
  }

  int At(Key key, int cell) const {
    return static_cast<int>(key.word() >> (cell * kBits) & ((1 << kBits) - 1)) ^ blank_home_;
  }

  static Key Slide(Key key, int blank, int from) {
    const Word tile = key.word() >> (from * kBits) & ((1 << kBits) - 1);
    return std::bit_cast<Key>(key.word() ^ tile << (from * kBits) ^ tile << (blank * kBits));
  }

 private:
  int blank_home_;
};

// Only the cells that differ from the start, so that a board near it is small whatever its size.
// Keeps its reference to the start.
class SparsePacking {
 public:
  struct Key {
    const uint32_t* first;  // Each is cell << 16 | piece, in order.
    uint32_t count;
    uint32_t hash;  // Kept, so that a map grows without reading every board again.

    std::span<const uint32_t> changes() const { return {first, count}; }

    friend bool operator==(const Key& a, const Key& b) {
      return a.hash == b.hash && std::ranges::equal(a.changes(), b.changes());
    }

    template <typename State>
    friend State AbslHashValue(State state, const Key& key) {
      return State::combine(std::move(state), key.hash);
    }
  };

  SparsePacking(const Position& start, Host host) : start_(start), changes_(host) {}

  Key Pack(const Position& position) {
    auto& out = changes_.ChunkWithRoom(position.size.cells());
    const size_t first = out.size();
    uint32_t hash = 0;
    for (int cell = 0; cell < position.size.cells(); ++cell) {
      Put(cell, position.cells[cell], out, hash);
    }
    return {out.data() + first, static_cast<uint32_t>(out.size() - first), hash};
  }

  int At(Key key, int cell) const {
    const auto at = Find(key, cell);
    return Holds(key, at, cell) ? *at & 0xffff : start_.cells[cell];
  }

  Key Slide(Key key, int blank, int from) {
    const auto old = key.changes();
    const int tile = At(key, from);
    auto& out = changes_.ChunkWithRoom(old.size() + 2);
    const size_t first = out.size();
    auto rest = old.begin();
    for (const int cell : {std::min(blank, from), std::max(blank, from)}) {
      const auto at = Find(key, cell);
      std::copy(rest, at, std::back_inserter(out));
      rest = at;
      if (Holds(key, at, cell)) key.hash ^= absl::HashOf(*rest++);
      Put(cell, cell == blank ? tile : start_.blank_home, out, key.hash);
    }
    std::copy(rest, old.end(), std::back_inserter(out));
    return {out.data() + first, static_cast<uint32_t>(out.size() - first), key.hash};
  }

 private:
  using Change = std::span<const uint32_t>::iterator;

  static Change Find(Key key, int cell) {
    return std::ranges::lower_bound(key.changes(), uint32_t{1 << 16} * cell);
  }
  static bool Holds(Key key, Change at, int cell) {
    return at != key.changes().end() && std::cmp_equal(*at >> 16, cell);
  }

  void Put(int cell, int piece, BudgetVector<uint32_t>& out, uint32_t& hash) const {
    if (piece != start_.cells[cell]) hash ^= absl::HashOf(out.emplace_back(cell << 16 | piece));
  }

  const Position& start_;
  ChunkedVector<uint32_t> changes_;
};

}  // namespace puzzle::flood
