// Fits the daemon to what the machine, its control group and its resource limits allow.
#pragma once

#include <cstdint>
#include <filesystem>

namespace puzzle::daemon {

inline constexpr uint64_t kLeastMemoryLimit = 16 << 20;

// The cores in the affinity mask, or the control group's CPU quota, rounded up, if that is less.
// `root` is the folder that holds proc and sys.
int DefaultThreads(const std::filesystem::path& root = "/");

// Half of the machine's or the control group's memory. It is less where that would not leave the
// 64 MiB that the daemon needs beside its budget, or would not fit RLIMIT_AS or RLIMIT_DATA.
uint64_t DefaultMemoryLimit(const std::filesystem::path& root = "/");

// Tunes malloc. Under RLIMIT_AS or RLIMIT_DATA, it also shrinks thread stacks and malloc's arenas.
// Returns as much of `memory_limit` as fits beside them, with a warning if that is not all. Call it
// before any thread starts. Throws std::runtime_error if not even kLeastMemoryLimit fits.
uint64_t SetUpMemory(uint64_t memory_limit, int threads);

// The memory that the process holds now. Thread-safe, and takes microseconds.
uint64_t ResidentBytes();

}  // namespace puzzle::daemon
