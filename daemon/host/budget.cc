#include "daemon/host/budget.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace puzzle::daemon {

uint64_t Budget::Take(uint64_t bytes, uint64_t holding) {
  if (bytes > limit_) return bytes;
  const uint64_t ceiling = holding <= limit_ / 64 ? limit_ : limit_ - limit_ / 16;
  uint64_t used = used_;
  do {
    if (used + bytes > ceiling) return used + bytes - ceiling;
  } while (!used_.compare_exchange_weak(used, used + bytes));
  return 0;
}

uint64_t DefaultMemoryLimit(const std::filesystem::path& root) {
  uint64_t memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "0::/PATH" under version 2, and "N:memory:/PATH" under version 1.
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::/");
    if (!unified && line.find(":memory:/") == std::string::npos) continue;
    const auto mount = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (std::filesystem::path group = line.substr(line.find('/') + 1);;
         group = group.parent_path()) {
      std::ifstream file(mount / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (uint64_t limit = 0; file >> limit) memory = std::min(memory, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return memory / 2;
}

}  // namespace puzzle::daemon
