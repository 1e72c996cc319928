// A sequence that grows in chunks, so that nothing in it moves and no step of growth takes long.
#pragma once

#include <algorithm>
#include <vector>

#include "engines/api/memory.h"

namespace puzzle::flood {

// Not thread-safe.
template <typename T>
class ChunkedVector {
 public:
  explicit ChunkedVector(Host host) : host_(host) {}

  // Returns the last chunk, with room to append `count` more. Throws std::bad_alloc.
  BudgetVector<T>& ChunkWithRoom(size_t count) {
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < count) {
      const size_t bytes = std::clamp(capacity_ * sizeof(T), kFirstChunkBytes, kLastChunkBytes);
      chunks_.emplace_back(host_).reserve(std::max(count, bytes / sizeof(T)));
      capacity_ += chunks_.back().capacity();
    }
    return chunks_.back();
  }

  const std::vector<BudgetVector<T>>& chunks() const { return chunks_; }

  size_t size() const {
    size_t size = 0;
    for (const auto& chunk : chunks_) size += chunk.size();
    return size;
  }

  const T& operator[](size_t index) const {
    const auto* chunk = chunks_.data();
    for (; index >= chunk->size(); ++chunk) index -= chunk->size();
    return (*chunk)[index];
  }

 private:
  static constexpr size_t kFirstChunkBytes = 4 << 10;
  static constexpr size_t kLastChunkBytes = 4 << 20;

  Host host_;
  std::vector<BudgetVector<T>> chunks_;
  size_t capacity_ = 0;
};

}  // namespace puzzle::flood
