#include "daemon/system_limits.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace puzzle::daemon {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMiB = 1 << 20;
constexpr uint64_t kBesideBudget = 64 * kMiB;
constexpr uint64_t kCodeBytes = 64 * kMiB;   // The program, its libraries and the plugins.
constexpr uint64_t kArenaBytes = 64 * kMiB;  // What glibc reserves for each arena but the first.
constexpr uint64_t kMostThreads = 300;

// The folders of this process's control groups and all their ancestors. A line of the list is
// "0::/PATH" under version 2, and "N:CONTROLLER,CONTROLLER:/PATH" under version 1.
std::vector<fs::path> ControlGroups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string id, names, path;
       getline(list, id, ':') && getline(list, names, ':') && getline(list, path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == names.npos) continue;
    folders.push_back(root / "sys/fs/cgroup" / (names.empty() ? "" : controller));
    for (const fs::path& part : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// How a limit on the address space is shared out. Stacks and arenas each get about an eighth.
struct AddressSpace {
  AddressSpace() {
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      if (rlimit set = {}; getrlimit(resource, &set) == 0) limit = std::min(limit, set.rlim_cur);
    }
    stack_bytes = std::clamp(limit / 8 / kMostThreads, kMiB / 4, 8 * kMiB);
    arenas = std::clamp<uint64_t>(limit / 8 / kArenaBytes, 1, 64);
    const uint64_t overhead =
        kCodeBytes + kBesideBudget + kMostThreads * stack_bytes + (arenas - 1) * kArenaBytes;
    // Aligning a block to huge pages can add half to the addresses that it takes.
    budget = limit > overhead ? (limit - overhead) / 3 * 2 : 0;
  }

  rlim_t limit = RLIM_INFINITY;
  uint64_t stack_bytes, arenas, budget;
};

}  // namespace

int DefaultThreads(const fs::path& root) {
  int64_t threads = std::thread::hardware_concurrency();
  if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) threads = CPU_COUNT(&mask);
  for (const fs::path& group : ControlGroups(root, "cpu")) {
    int64_t quota = 0;  // Without a quota, the files say "max" or -1.
    int64_t period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) threads = std::min(threads, (quota + period - 1) / period);
  }
  return std::max<int>(threads, 1);
}

uint64_t DefaultMemoryLimit(const fs::path& root) {
  uint64_t memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const fs::path& group : ControlGroups(root, "memory")) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (uint64_t limit = 0; std::ifstream(group / file) >> limit)
        memory = std::min(memory, limit);
    }
  }
  const uint64_t spare = memory - std::min(memory, kBesideBudget);
  return std::max(kLeastMemoryLimit, std::min({memory / 2, spare, AddressSpace().budget}));
}

uint64_t SetUpMemory(uint64_t memory_limit, int threads) {
  // Large blocks go straight back to the system, so that the process follows the budget. Smaller
  // ones serve the next search, which spares it the page faults, until the Monitor trims them. No
  // trim reaches the end of an arena, so there are only a few arenas for each running thread.
  const uint64_t arenas = 2 * threads + 2;
  mallopt(M_MMAP_THRESHOLD, 3 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  mallopt(M_ARENA_MAX, arenas);

  const AddressSpace space;
  if (space.limit == RLIM_INFINITY) return memory_limit;
  if (space.budget < kLeastMemoryLimit) {
    throw std::runtime_error("the limit on address space or data is too low; allow 256 MiB");
  }
  mallopt(M_ARENA_MAX, std::min(arenas, space.arenas));
  // A hole in the heap keeps its addresses, so all but small blocks get mappings of their own.
  mallopt(M_MMAP_THRESHOLD, 64 << 10);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, space.stack_bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  if (memory_limit <= space.budget) return memory_limit;
  spdlog::warn("event=memory_limit_lowered from={} to={} address_space={}", memory_limit,
               space.budget, space.limit);
  return space.budget;
}

uint64_t ResidentBytes() {
#ifdef __SANITIZE_ADDRESS__
  return 0;  // Most of it is the sanitizer's, which no budget could hold.
#endif
  uint64_t mapped_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace puzzle::daemon
