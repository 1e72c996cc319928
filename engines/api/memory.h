// The one way to use memory: reserve it from the host's budget first, and release it afterwards.
//
//   Reservation        counts bytes that are allocated elsewhere, such as a vector's capacity.
//   BudgetAllocator    reserves whatever a standard container allocates.
//   ZeroedArray        is a large array that goes back to the system when it is destroyed.
//
// Each throws std::bad_alloc when the budget refuses, which Guarded reports to the host.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "engines/api/host.h"

namespace puzzle {

// A share of a budget, released on destruction. `Lender` is a handle with the Reserve and Release
// of Host. Not thread-safe.
template <typename Lender>
class BasicReservation {
 public:
  explicit BasicReservation(Lender lender, uint64_t bytes = 0) : lender_(lender) { Resize(bytes); }
  BasicReservation(BasicReservation&& other) noexcept
      : lender_(other.lender_), bytes_(std::exchange(other.bytes_, 0)) {}
  ~BasicReservation() { TryResize(0); }

  // Returns false, with nothing changed, if the budget has too little. `how` goes to the lender.
  bool TryResize(uint64_t bytes, auto... how) {
    if (bytes > bytes_ && !lender_.Reserve(bytes - bytes_, how...)) return false;
    if (bytes < bytes_) lender_.Release(bytes_ - bytes);
    bytes_ = bytes;
    return true;
  }

  void Resize(uint64_t bytes) {
    if (!TryResize(bytes)) throw std::bad_alloc();
  }

  uint64_t bytes() const { return bytes_; }

 private:
  Lender lender_;
  uint64_t bytes_ = 0;
};

using Reservation = BasicReservation<Host>;

// Zeroed memory straight from the system, on huge pages unless it is small. Huge pages take fewer
// TLB misses, and a gigabyte of them is freed in milliseconds. It reserves nothing by itself.
struct Pages {
  static constexpr size_t kHuge = 2 << 20;

  // The memory that a block of `bytes` occupies, which is what to reserve for it.
  static constexpr size_t Footprint(size_t bytes) {
    return bytes < kHuge / 8 ? std::max<size_t>(bytes, 1) : (bytes + kHuge - 1) / kHuge * kHuge;
  }

  static void* Map(size_t bytes) {
    const size_t size = Footprint(bytes);
    const size_t padding = size < kHuge ? 0 : kHuge;  // Leaves room to align a huge page.
    void* const mapping =
        mmap(nullptr, size + padding, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    if (padding == 0) return mapping;
    const size_t skipped = -reinterpret_cast<uintptr_t>(mapping) % kHuge;
    char* const block = static_cast<char*>(mapping) + skipped;
    if (skipped > 0) munmap(mapping, skipped);
    munmap(block + size, padding - skipped);
    madvise(block, size, MADV_HUGEPAGE);
    return block;
  }

  static void Unmap(void* block, size_t bytes) { munmap(block, Footprint(bytes)); }
};

// An array of a trivial type, on Pages.
template <typename T, typename Lender = Host>
class ZeroedArray {
 public:
  ZeroedArray(Lender lender, size_t count)
      : reservation_(lender, Pages::Footprint(count * sizeof(T))),
        data_(static_cast<T*>(Pages::Map(reservation_.bytes()))) {}
  ZeroedArray(const ZeroedArray&) = delete;
  ~ZeroedArray() { Pages::Unmap(data_, reservation_.bytes()); }

  T* data() const { return data_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  BasicReservation<Lender> reservation_;
  T* data_;
};

// Large blocks are put on Pages. Small ones come from the heap, because fresh pages would cost a
// short search more than the search itself. An Abseil hash table must not grow with this allocator,
// since it does not survive a refusal; construct it at its full size.
template <typename T>
struct BudgetAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  static constexpr size_t kLargeBlock = 3 << 20;

  BudgetAllocator(Host host) : host(host) {}  // NOLINT(google-explicit-constructor)
  template <typename U>
  BudgetAllocator(const BudgetAllocator<U>& other)  // NOLINT(google-explicit-constructor)
      : host(other.host) {}

  T* allocate(size_t count) {
    const size_t bytes = Footprint(count);
    if (!host.Reserve(bytes)) throw std::bad_alloc();
    try {
      if (bytes < kLargeBlock) return std::allocator<T>().allocate(count);
      return static_cast<T*>(Pages::Map(bytes));
    } catch (const std::bad_alloc&) {
      host.Release(bytes);
      throw;
    }
  }

  void deallocate(T* block, size_t count) {
    const size_t bytes = Footprint(count);
    bytes < kLargeBlock ? std::allocator<T>().deallocate(block, count)
                        : Pages::Unmap(static_cast<void*>(block), bytes);
    host.Release(bytes);
  }

  static size_t Footprint(size_t count) {
    const size_t bytes = count * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    return bytes < kLargeBlock ? bytes : Pages::Footprint(bytes);
  }

  friend bool operator==(const BudgetAllocator&, const BudgetAllocator&) = default;

  Host host;
};

template <typename T>
using BudgetVector = std::vector<T, BudgetAllocator<T>>;

}  // namespace puzzle
