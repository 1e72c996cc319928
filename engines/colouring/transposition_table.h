// Remembers some of the nodes that an iteration has met, so that it need not search them again.
// Tiles that are alike make such duplicates very common.
#pragma once

#include <atomic>

#include "engines/api/memory.h"
#include "engines/colouring/graph.h"

namespace puzzle::colouring {

// A slot holds a whole node, so the table may forget one but never mistakes one for another. It is
// thread-safe if `is_shared`.
class TranspositionTable {
 public:
  // It has fewer slots if the host says to stop while it clears them. Throws std::bad_alloc.
  TranspositionTable(Host host, int planes, size_t slots, bool is_shared)
      : planes_(planes), is_shared_(is_shared), words_(host) {
    constexpr size_t kSlotsPerPoll = 1 << 15;
    words_.reserve(slots * (planes + 1));
    do {
      slots_ = std::min(slots, slots_ + kSlotsPerPoll);
      words_.resize(slots_ * (planes + 1));
    } while (slots_ < slots && host.Poll());
  }

  // Returns the slot for a node's planes, and starts to fetch it.
  uint32_t* Find(const uint32_t* planes) {
    uint64_t hash = 0;
    for (int p = 0; p < planes_; ++p) hash = (hash + planes[p]) * 0x9e3779b97f4a7c15;
    uint32_t* slot = &words_[((hash >> 32) * slots_ >> 32) * (planes_ + 1)];
    __builtin_prefetch(slot);
    __builtin_prefetch(slot + planes_);
    return slot;
  }

  // Returns false if the node was met before with as many steps left. Otherwise it stores it.
  bool IsNew(uint32_t* slot, const uint32_t* planes, uint32_t steps_left) const {
    // The first word is 0 for an empty slot, and else one more than the steps.
    constexpr uint32_t kLocked = UINT32_MAX;
    const std::atomic_ref header(slot[0]);
    const uint32_t old = is_shared_ ? header.exchange(kLocked, std::memory_order_acquire) : slot[0];
    if (old == kLocked) return true;
    // Two lines may have the same planes, but then they are on different sides.
    uint32_t difference = old <= steps_left || (old - steps_left) % 2 == 0;
    for (int p = 0; p < planes_; ++p)
      difference |= std::exchange(slot[1 + p], planes[p]) ^ planes[p];
    header.store(difference != 0 ? steps_left + 1 : old, std::memory_order_release);
    return difference != 0;
  }

 private:
  const int planes_;
  const bool is_shared_;
  size_t slots_ = 0;
  BudgetVector<uint32_t> words_;
};

}  // namespace puzzle::colouring
