#include "daemon/system_limits.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "proto/bytes.h"

namespace puzzle::daemon {
namespace {

constexpr uint64_t kMiB = 1 << 20;

class SystemLimits : public testing::Test {
 protected:
  ~SystemLimits() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& file, const auto& contents) {
    std::filesystem::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << contents << '\n';
  }

  const std::filesystem::path root_ = testing::TempDir() + "limits-" + std::to_string(getpid());
  const int cores_ = DefaultThreads(root_);
};

TEST_F(SystemLimits, MemoryFollowsTheTightestGroupOfVersion2) {
  Write("proc/self/cgroup", "0::/a/b:c");
  Write("sys/fs/cgroup/a/b:c/memory.max", "max");
  Write("sys/fs/cgroup/a/memory.max", 600 * kMiB);
  Write("sys/fs/cgroup/other/memory.max", 200 * kMiB);
  EXPECT_EQ(DefaultMemoryLimit(root_), 300 * kMiB);
  Write("sys/fs/cgroup/a/b:c/memory.high", 400 * kMiB);
  EXPECT_EQ(DefaultMemoryLimit(root_), 200 * kMiB);
}

TEST_F(SystemLimits, MemoryFollowsVersion1WhereAContainerSeesOnlyItsOwnGroup) {
  Write("proc/self/cgroup", "5:cpu:/x\n4:blkio,memory:/docker/x\n0::/");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", 500 * kMiB);
  EXPECT_EQ(DefaultMemoryLimit(root_), 250 * kMiB);
}

TEST_F(SystemLimits, ASmallGroupLeavesRoomBesideTheBudget) {
  Write("proc/self/cgroup", "0::/");
  Write("sys/fs/cgroup/memory.max", 100 * kMiB);
  EXPECT_EQ(DefaultMemoryLimit(root_), 36 * kMiB);
  Write("sys/fs/cgroup/memory.max", 40 * kMiB);
  EXPECT_EQ(DefaultMemoryLimit(root_), kLeastMemoryLimit);
}

TEST_F(SystemLimits, CpusFollowTheQuotaOfVersion2RoundedUp) {
  Write("proc/self/cgroup", "0::/a/b");
  Write("sys/fs/cgroup/a/b/cpu.max", "max 100000");
  EXPECT_EQ(DefaultThreads(root_), cores_);
  Write("sys/fs/cgroup/a/cpu.max", "150000 100000");
  EXPECT_EQ(DefaultThreads(root_), std::min(cores_, 2));
  Write("sys/fs/cgroup/a/cpu.max", "20000 100000");
  EXPECT_EQ(DefaultThreads(root_), 1);
}

TEST_F(SystemLimits, CpusFollowTheQuotaOfVersion1) {
  Write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/a/b");
  for (const std::string group : {"a", "a/b", "other"}) {
    Write("sys/fs/cgroup/cpu/" + group + "/cpu.cfs_period_us", 100000);
    Write("sys/fs/cgroup/cpu/" + group + "/cpu.cfs_quota_us", group == "other" ? 1000 : -1);
  }
  EXPECT_EQ(DefaultThreads(root_), cores_);
  Write("sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", 100000);
  EXPECT_EQ(DefaultThreads(root_), 1);
}

TEST(ParseBytes, ReadsFractionsAndUnits) {
  EXPECT_EQ(ParseBytes("0"), 0);
  EXPECT_EQ(ParseBytes("500b"), 500);
  EXPECT_EQ(ParseBytes("2k"), 2000);
  EXPECT_EQ(ParseBytes("1.1 GB"), 1'100'000'000);
  EXPECT_EQ(ParseBytes("1.5GiB"), 1536 * kMiB);
  EXPECT_EQ(ParseBytes("3mi"), 3 * kMiB);
  EXPECT_EQ(ParseBytes("1EiB"), uint64_t{1} << 60);
  for (const char* bad : {"", "GiB", "-1", "0.4", "inf", "nan", "1,5G", "1ib", "1Gx", "16EiB"}) {
    EXPECT_EQ(ParseBytes(bad), std::nullopt) << bad;
  }
}

}  // namespace
}  // namespace puzzle::daemon
