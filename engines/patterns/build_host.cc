#include "engines/patterns/build_host.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace puzzle {

ScratchBytes::ScratchBytes(BuildHost& host, size_t size)
    : host_(host), size_(std::max<size_t>(size, 1)) {
  if (!host_.Reserve(size_)) throw std::bad_alloc();
  data_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data_ == MAP_FAILED) {
    host_.Release(size_);
    throw std::bad_alloc();
  }
  madvise(data_, size_, MADV_HUGEPAGE);
}

ScratchBytes::~ScratchBytes() {
  munmap(data_, size_);
  host_.Release(size_);
}

}  // namespace puzzle
