// What building a table needs from its surroundings: threads, memory and leave to go on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace puzzle {

// All but ParallelFor may be called from its tasks.
class BuildHost {
 public:
  virtual ~BuildHost() = default;

  // Whether to go on. Once false it stays false, and the build returns with its table unfinished.
  virtual bool Poll() = 0;
  virtual void ReportProgress(double fraction) = 0;
  // Runs task(index) for each index below `count`, but may skip some once Poll is false.
  virtual void ParallelFor(size_t count, const std::function<void(size_t)>& task) = 0;
  // Takes bytes from the memory budget. False if it has too few.
  virtual bool Reserve(size_t bytes) = 0;
  virtual void Release(size_t bytes) = 0;
};

// Zeroed memory from the host's budget. It is mapped, not allocated, so that it goes back to the
// system when a build ends instead of staying in the heap.
class ScratchBytes {
 public:
  // Throws std::bad_alloc.
  ScratchBytes(BuildHost& host, size_t size);
  ScratchBytes(const ScratchBytes&) = delete;
  ~ScratchBytes();

  void* data() const { return data_; }

 private:
  BuildHost& host_;
  size_t size_;
  void* data_;
};

// The same, as an array of a trivial type.
template <typename T>
class Scratch {
 public:
  Scratch(BuildHost& host, size_t count) : bytes_(host, count * sizeof(T)) {}

  T* data() const { return static_cast<T*>(bytes_.data()); }
  T& operator[](size_t index) const { return data()[index]; }

 private:
  ScratchBytes bytes_;
};

}  // namespace puzzle
