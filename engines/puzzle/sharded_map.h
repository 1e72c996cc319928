// A hash map that grows in small steps, each of which asks for its memory first.
//
// One absl::flat_hash_map of 20 million boards takes over a second to rehash, and cannot survive an
// allocator that refuses. So a shard grows only up to a fixed size, and then splits in two by the
// next leading bit of its keys' hashes (extendible hashing).
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "engines/puzzle/pages.h"

namespace puzzle {

// Not thread-safe. Keeps its reference to `charge`; if that throws, the map is as it was.
template <typename Key, typename Value>
class ShardedMap {
 public:
  explicit ShardedMap(const Charge& charge) : charge_(charge) {
    directory_.assign(2, &shards_.emplace_back());
  }

  // Null if `key` is new, and now has `value`; else the value that it had.
  const Value* Insert(const Key& key, Value value) {
    Shard* shard = directory_[Slot(key)];
    for (; shard->map.size() == shard->room; shard = directory_[Slot(key)]) Grow(*shard);
    const auto [entry, is_new] = shard->map.try_emplace(key, value);
    return is_new ? nullptr : &entry->second;
  }

  // `key` must be there.
  Value At(const Key& key) const { return directory_[Slot(key)]->map.at(key); }

  void Prefetch(const Key& key) const { directory_[Slot(key)]->map.prefetch(key); }

 private:
  using Entry = std::pair<const Key, Value>;
  using Map =
      absl::flat_hash_map<Key, Value, absl::Hash<Key>, std::equal_to<>, PageAllocator<Entry>>;

  // A table's slots are a power of two, and it fills to seven eighths.
  static constexpr size_t kFirstRoom = (1 << 10) / 8 * 7;
  static constexpr size_t kLastRoom = (1 << 19) / 8 * 7;
  static constexpr int64_t BytesFor(size_t room) {
    const size_t bytes = room / 7 * 8 * (sizeof(Entry) + 1);
    return room == kLastRoom ? InWholeHugePages(bytes) : bytes;
  }

  struct Shard {
    Map map;
    size_t room = 0;
    int bits = 0;  // How many leading bits its keys' hashes share.
  };

  size_t Slot(const Key& key) const { return absl::Hash<Key>()(key) >> (64 - bits_); }

  void Grow(Shard& shard) {
    if (shard.room == kLastRoom) return Split(shard);
    const size_t room = std::clamp(shard.room * 4, kFirstRoom, kLastRoom);
    charge_(BytesFor(room));
    shard.map.reserve(room);
    charge_(-BytesFor(std::exchange(shard.room, room)));
  }

  void Split(Shard& low) {
    charge_(2 * BytesFor(kLastRoom));
    if (low.bits == bits_) {
      ++bits_;
      directory_.resize(directory_.size() * 2);
      for (size_t i = directory_.size(); i-- > 0;) directory_[i] = directory_[i / 2];
    }
    Shard& high =
        shards_.emplace_back(Shard{Map(PageAllocator<Entry>(true)), kLastRoom, ++low.bits});
    const auto slots = std::ranges::find(directory_, &low);
    const size_t half = size_t{1} << (bits_ - low.bits);
    std::fill_n(slots + half, half, &high);

    const Map old = std::exchange(low.map, Map(PageAllocator<Entry>(true)));
    low.map.reserve(kLastRoom);
    high.map.reserve(kLastRoom);
    for (const Entry& entry : old) directory_[Slot(entry.first)]->map.insert(entry);
    charge_(-BytesFor(kLastRoom));
  }

  const Charge& charge_;
  std::deque<Shard> shards_;
  std::vector<Shard*> directory_;  // By the leading `bits_` bits of a hash.
  int bits_ = 1;
};

}  // namespace puzzle
