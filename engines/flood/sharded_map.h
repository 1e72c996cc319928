// A hash map that grows in small steps, and survives a refusal of memory.
//
// One absl::flat_hash_map of 20 million boards takes over a second to rehash, and is left broken if
// its allocator throws meanwhile. So each shard is constructed at its full size, and is replaced
// when it fills. The largest shards split in two by the next leading bit of their keys' hashes
// (extendible hashing).
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "engines/api/memory.h"

namespace puzzle::flood {

// Not thread-safe. Construction and insertion throw std::bad_alloc if the host refuses memory.
template <typename Key, typename Value>
class ShardedMap {
 public:
  explicit ShardedMap(Host host) : host_(host) {
    directory_.assign(2, &shards_.emplace_back(MakeShard(kFirstSlots, 0)));
  }

  // Returns null if `key` is new, and now has `value`; else the value that it had.
  const Value* Insert(const Key& key, Value value) {
    Shard* shard = directory_[Index(key)];
    for (; shard->map.size() == shard->max_size; shard = directory_[Index(key)]) Grow(*shard);
    const auto [entry, is_new] = shard->map.try_emplace(key, value);
    return is_new ? nullptr : &entry->second;
  }

  // Null if `key` is not there.
  const Value* Find(const Key& key) const {
    const Map& map = directory_[Index(key)]->map;
    const auto entry = map.find(key);
    return entry == map.end() ? nullptr : &entry->second;
  }

  void Prefetch(const Key& key) const { directory_[Index(key)]->map.prefetch(key); }

 private:
  using Entry = std::pair<const Key, Value>;
  using Map =
      absl::flat_hash_map<Key, Value, absl::Hash<Key>, std::equal_to<>, BudgetAllocator<Entry>>;

  static constexpr size_t kFirstSlots = 1 << 12;
  static constexpr size_t kLastSlots = 1 << 19;
  static constexpr size_t kGrowth = 4;

  struct Shard {
    Map map;
    size_t max_size;  // Abseil would rehash past seven eighths of the slots.
    int bits;         // How many leading bits its keys' hashes share.
  };

  Shard MakeShard(size_t slots, int bits) const {
    return {Map(slots - 1, BudgetAllocator<Entry>(host_)), slots / 8 * 7 - 1, bits};
  }

  // It skips the hash's top seven bits, which newer versions of Abseil use within a map.
  size_t Index(const Key& key) const { return absl::Hash<Key>()(key) << 7 >> (64 - bits_); }

  void Grow(Shard& shard) {
    const size_t slots = shard.map.capacity() + 1;
    Shard replacement = MakeShard(std::min(slots * kGrowth, kLastSlots), shard.bits);
    if (slots == kLastSlots) AddUpperHalf(shard, ++replacement.bits);
    const Shard old = std::exchange(shard, std::move(replacement));
    if (slots < kLastSlots) return shard.map.insert(old.map.begin(), old.map.end());
    for (const Entry& entry : old.map) directory_[Index(entry.first)]->map.insert(entry);
  }

  // Gives the upper half of a shard's range of hashes to a new shard.
  void AddUpperHalf(Shard& shard, int bits) {
    Shard& upper = shards_.emplace_back(MakeShard(kLastSlots, bits));
    if (bits > bits_) {
      directory_.resize(directory_.size() * 2);
      for (size_t i = directory_.size(); i-- > 0;) directory_[i] = directory_[i / 2];
      ++bits_;
    }
    const size_t half = size_t{1} << (bits_ - bits);
    std::fill_n(std::ranges::find(directory_, &shard) + half, half, &upper);
  }

  Host host_;
  std::deque<Shard> shards_;
  std::vector<Shard*> directory_;  // Indexed by the leading `bits_` bits of a hash.
  int bits_ = 1;
};

}  // namespace puzzle::flood
