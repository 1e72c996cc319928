// Memory for searches that may grow to gigabytes, and must still stop at once.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <type_traits>
#include <vector>

namespace puzzle {

// Is told of each allocation before it is made, and of each release as a negative number. Throws
// std::bad_alloc to refuse.
using Charge = std::function<void(int64_t bytes)>;

inline constexpr size_t kHugePage = 2 << 20;

constexpr size_t InWholeHugePages(size_t bytes) {
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

// Can put blocks on huge pages. They take fewer TLB misses, and the kernel frees a gigabyte of them
// in a few milliseconds where small pages take a hundred; but fresh ones cost a short search
// dearly.
template <typename T>
struct PageAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;

  explicit PageAllocator(bool huge = false) : huge(huge) {}
  template <typename U>
  PageAllocator(const PageAllocator<U>& other)  // NOLINT(google-explicit-constructor)
      : huge(other.huge) {}

  std::align_val_t Alignment() const {
    return std::align_val_t{huge ? kHugePage : alignof(std::max_align_t)};
  }

  T* allocate(size_t count) {
    const size_t bytes = huge ? InWholeHugePages(count * sizeof(T)) : count * sizeof(T);
    void* block = operator new(bytes, Alignment());
    if (huge) madvise(block, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(block);
  }

  void deallocate(T* block, size_t /*count*/) { operator delete(block, Alignment()); }

  friend bool operator==(PageAllocator, PageAllocator) = default;

  bool huge;
};

// A sequence that grows in chunks, so that nothing in it moves and no step of growth takes long.
template <typename T>
class Pile {
 public:
  using Chunk = std::vector<T, PageAllocator<T>>;

  // The last chunk, with room for `count` more.
  Chunk& Room(size_t count, const Charge& charge) {
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < count) {
      const size_t chunk_bytes = std::clamp<size_t>(bytes_, 4 << 10, kLargestChunk);
      const size_t capacity = std::max(count, chunk_bytes / sizeof(T));
      charge(capacity * sizeof(T));
      bytes_ += capacity * sizeof(T);
      chunks_.emplace_back(PageAllocator<T>(chunk_bytes == kLargestChunk)).reserve(capacity);
    }
    return chunks_.back();
  }

  const std::vector<Chunk>& chunks() const { return chunks_; }
  size_t bytes() const { return bytes_; }

  size_t size() const {
    size_t size = 0;
    for (const Chunk& chunk : chunks_) size += chunk.size();
    return size;
  }

  const T& operator[](size_t index) const {
    const Chunk* chunk = chunks_.data();
    for (; index >= chunk->size(); ++chunk) index -= chunk->size();
    return (*chunk)[index];
  }

 private:
  static constexpr size_t kLargestChunk = 4 << 20;

  std::vector<Chunk> chunks_;
  size_t bytes_ = 0;
};

}  // namespace puzzle
