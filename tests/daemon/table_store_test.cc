#include "daemon/host/table_store.h"

#include <cstring>
#include <fstream>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "tests/daemon/fixture.h"

namespace puzzle::daemon {
namespace {

constexpr size_t kBytes = 4 << 20;

class Tables : public CoreTest {
 protected:
  ~Tables() override { runtime_.reset(); }

  puzzle_table Spec(const char* key) const {
    const auto fill = [](const void* argument, const puzzle_host* host,
                         void* bytes) -> puzzle_status {
      const auto& self = *static_cast<const Tables*>(argument);
      ++self.fills_;
      while (self.hold_ && host->poll(host, 0)) {
      }
      std::memset(bytes, 7, kBytes);
      return self.status_;
    };
    return {sizeof(puzzle_table), key, "a test table", kBytes, fill, this};
  }

  // Whether the table came, with the right contents.
  bool Get(const char* key = "t", puzzle_table_mode mode = PUZZLE_TABLE_WAIT) {
    return InJob([&](RequestContext& context) {
      const EngineCall call(context);
      const puzzle_table table = Spec(key);
      const auto* bytes = static_cast<const char*>(call.abi()->table(call.abi(), &table, mode));
      return bytes != nullptr && bytes[0] == 7 && std::memcmp(bytes, bytes + 1, kBytes - 1) == 0;
    });
  }

  mutable std::atomic<int> fills_ = 0;
  std::atomic<bool> hold_ = false;
  std::atomic<puzzle_status> status_ = PUZZLE_OK;
};

TEST_F(Tables, AreBuiltOnceForAllAndThenLoaded) {
  {
    std::vector<std::jthread> callers(8);
    for (auto& caller : callers) caller = std::jthread([&] { EXPECT_TRUE(Get()); });
  }
  AwaitJobs();
  Restart();
  EXPECT_FALSE(Get("t", PUZZLE_TABLE_PEEK));
  EXPECT_FALSE(Get("other", PUZZLE_TABLE_LOAD));
  WaitUntil([&] { return Get("t", PUZZLE_TABLE_LOAD); });
  EXPECT_EQ(fills_, 1);
}

TEST_F(Tables, NobodyWaitsForABuildInTheBackground) {
  hold_ = true;
  EXPECT_FALSE(Get("t", PUZZLE_TABLE_BUILD));
  EXPECT_TRUE(runtime_->tables.List(true).at(0).progress);
  hold_ = false;
  WaitUntil([&] { return Get("t", PUZZLE_TABLE_PEEK); });
}

TEST_F(Tables, TheBuildsThatOneCallStartsCountAsOneCaller) {
  hold_ = true;
  const int callers = InJob([&](RequestContext& context) {
    const EngineCall call(context);
    for (const char* key : {"a", "b", "c", "d", "e"}) {
      const puzzle_table table = Spec(key);
      call.abi()->table(call.abi(), &table, PUZZLE_TABLE_BUILD);
    }
    return runtime_->scheduler.callers();
  });
  EXPECT_EQ(callers, 2);
  hold_ = false;
  WaitUntil([&] { return Get("e", PUZZLE_TABLE_PEEK); });
}

TEST_F(Tables, AnAwaitedBuildPassesThoseThatWereStartedBeforeIt) {
  options_.threads = 1;
  Restart();
  hold_ = true;
  const auto fill = [](const void*, const puzzle_host*, void*) -> puzzle_status {
    return PUZZLE_OK;
  };
  InJob([&](RequestContext& context) {
    const EngineCall call(context);
    const puzzle_table endless = Spec("endless"), quick{sizeof(quick), "quick", "", 1, fill};
    call.abi()->table(call.abi(), &endless, PUZZLE_TABLE_BUILD);
    call.abi()->table(call.abi(), &quick, PUZZLE_TABLE_BUILD);
    EXPECT_NE(call.abi()->table(call.abi(), &quick, PUZZLE_TABLE_WAIT), nullptr);
  });
  hold_ = false;
}

TEST_F(Tables, AFillGetsACopyOfAnArgumentThatHasASize) {
  options_.threads = 1;  // So the build starts only after the argument has changed.
  Restart();
  const auto fill = [](const void* argument, const puzzle_host*, void* bytes) -> puzzle_status {
    std::memcpy(bytes, argument, 1);
    return PUZZLE_OK;
  };
  InJob([&](RequestContext& context) {
    const EngineCall call(context);
    char argument = 5;
    const puzzle_table table{sizeof(table), "copied", "", 1, fill, &argument, sizeof(argument)};
    call.abi()->table(call.abi(), &table, PUZZLE_TABLE_BUILD);
    argument = 6;
    EXPECT_EQ(*static_cast<const char*>(call.abi()->table(call.abi(), &table, PUZZLE_TABLE_WAIT)),
              5);
  });
}

TEST_F(Tables, ADamagedFileIsRebuilt) {
  ASSERT_TRUE(Get());
  const auto file = cache_ / "t.table";
  // The magic, version, size, checksum, and the first and last bytes of the contents.
  for (const size_t offset :
       {size_t{0}, size_t{8}, size_t{17}, size_t{24}, size_t{256}, kBytes + 255}) {
    AwaitJobs();
    Restart();
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    const int old = stream.seekg(offset).get();
    stream.seekp(offset).put(old ^ 1).flush();
    const int before = fills_;
    EXPECT_TRUE(Get());
    EXPECT_EQ(fills_, before + 1) << offset;
  }
  AwaitJobs();
  Restart();
  std::filesystem::copy_file(file, cache_ / "renamed.table");
  std::filesystem::resize_file(file, kBytes);
  const int before = fills_;
  EXPECT_TRUE(Get() && Get("renamed"));
  EXPECT_EQ(fills_, before + 2);
}

TEST_F(Tables, AFailedOrStoppedBuildLeavesNothing) {
  status_ = PUZZLE_FAILED;
  EXPECT_FALSE(Get());
  status_ = PUZZLE_OK;
  hold_ = true;
  Get("stopped", PUZZLE_TABLE_BUILD);
  Restart();
  EXPECT_TRUE(runtime_->tables.List(true).empty());
}

TEST_F(Tables, TheLongestUnusedMakesRoom) {
  options_.memory_limit = 10 << 20;
  Restart();
  for (const char* key : {"a", "b", "a", "c"}) {
    ASSERT_TRUE(Get(key));
    AwaitJobs();
  }
  EXPECT_TRUE(Get("a", PUZZLE_TABLE_PEEK));
  EXPECT_FALSE(Get("b", PUZZLE_TABLE_PEEK));
  EXPECT_EQ(runtime_->budget.used(), 2 * kBytes);
  options_.memory_limit = 2 << 20;
  Restart();
  EXPECT_FALSE(Get("a"));
}

TEST_F(Tables, DeletingFreesDiskAndMemory) {
  ASSERT_TRUE(Get());
  AwaitJobs();
  runtime_->tables.Delete("t");
  EXPECT_TRUE(runtime_->tables.List(true).empty());
  EXPECT_EQ(runtime_->budget.used(), 0);
}

TEST_F(Tables, ACallKeepsATableThatIsDeletedMeanwhile) {
  RequestContext context(*runtime_);
  const EngineCall call(context);
  const void* bytes = Host(call.abi()).Table(Spec("t"), PUZZLE_TABLE_WAIT);
  ASSERT_NE(bytes, nullptr);
  AwaitJobs();
  runtime_->tables.Delete("t");
  EXPECT_EQ(Host(call.abi()).Table(Spec("t"), PUZZLE_TABLE_PEEK), bytes);
  EXPECT_FALSE(Get("t", PUZZLE_TABLE_PEEK));
}

TEST_F(Tables, TheCacheKeepsTheMostRecentlyUsedWithinItsLimit) {
  const auto on_disk = [&] {
    std::string keys;
    for (const TableInfo& table : runtime_->tables.List(true))
      keys += table.on_disk ? table.key : "";
    return keys;
  };
  const auto use = [&](std::string_view keys) {
    for (const char key : keys) {
      ASSERT_TRUE(Get(std::string(1, key).c_str()));
      AwaitJobs();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Files' times are coarse.
    }
    runtime_->tables.RecordUse();
  };
  options_.cache_limit = 4 * kBytes;  // The headers leave room for three.
  Restart();
  use("abcad");
  EXPECT_EQ(on_disk(), "acd");
  Restart();
  use("ce");
  EXPECT_EQ(on_disk(), "cde");

  options_.cache_limit = 2 * kBytes;
  Restart();
  EXPECT_EQ(on_disk(), "e");
  options_.cache_limit = 0;
  Restart();
  use("f");
  EXPECT_EQ(on_disk(), "");
}

TEST_F(Tables, AKeyCannotNameAPath) {
  EXPECT_THROW(runtime_->tables.Get(Spec("../t"), PUZZLE_TABLE_BUILD), Failure);
  EXPECT_THROW(runtime_->tables.Get(Spec(".lock"), PUZZLE_TABLE_BUILD), Failure);
}

}  // namespace
}  // namespace puzzle::daemon
