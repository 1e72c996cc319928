// Plugins from older and newer versions of puzzle_engine.h.
#include <gmock/gmock.h>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/solving/prepare.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/goal.h"
#include "tests/support/boards.h"
#include "tests/support/run_job.h"

namespace puzzle::daemon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Abi : public testing::Test {
 protected:
  Answer Solve(const char* engine, const char* board) {
    const Question question{ParseBoard(board),
                            {SolvedBoard({3, 3}), runtime_.registry.Find(engine)}};
    return RunAsJob(context_, [&] { return Search(context_, question).Run(); });
  }

  Runtime runtime_{{.engine_dir = PUZZLE_BUILD_DIR "/tests/abi/plugins", .threads = 2}};
  RequestContext context_{runtime_};
};

TEST_F(Abi, PluginsBuiltAgainstTheReleasedHeaderWork) {
  ASSERT_EQ(runtime_.registry.engines().size(), 2);
  for (const Engine& engine : runtime_.registry.engines()) {
    EXPECT_LT(engine.struct_size, sizeof(puzzle_engine));
    EXPECT_EQ(engine.min_memory, nullptr);
    EXPECT_EQ(engine.distances, nullptr);
  }
  EXPECT_EQ(Solve("deepening", "3 1 2/4 5 6/7 8 0").length(), 16);
  const auto prepare = [&] { return Prepare(context_, {SolvedBoard({3, 3})}, [](auto) {}); };
  EXPECT_EQ(RunAsJob(context_, prepare).at(0).key, "released.v1");
  EXPECT_EQ(Solve("released", "1 2 3/4 5 0/7 8 6").solution->moves, Moves{Move::kDown});
  EXPECT_THAT([&] { Solve("released", "3 1 2/4 5 6/7 8 0"); },
              ThrowsMessage<Failure>(HasSubstr("too far")));
}

TEST_F(Abi, OnlyTheFieldsWithinAStructsSizeAreRead) {
  struct {
    puzzle_engine engine;
    uint64_t future_field = 7;
  } entry{*runtime_.registry.Find("released")};
  const auto add = [&](const char* name, size_t size) {
    entry.engine.name = name;
    entry.engine.struct_size = size;
    runtime_.registry.Add(entry.engine);
    return *runtime_.registry.Find(name);
  };
  EXPECT_NE(add("newer", sizeof(entry)).prepare, nullptr);
  EXPECT_EQ(add("older", offsetof(puzzle_engine, prepare)).prepare, nullptr);
  EXPECT_THROW(add("no-solve", offsetof(puzzle_engine, solve)), std::runtime_error);

  // A table that ends before its argument is filled with a null one.
  const auto fill = [](const void* argument, const puzzle_host*, void* bytes) -> puzzle_status {
    *static_cast<bool*>(bytes) = argument == nullptr;
    return PUZZLE_OK;
  };
  const puzzle_table table{offsetof(puzzle_table, argument), "short", "", 1, fill, this};
  const EngineCall call(context_);
  EXPECT_TRUE(*static_cast<const bool*>(Host(call.abi()).Table(table, PUZZLE_TABLE_WAIT)));
}

}  // namespace
}  // namespace puzzle::daemon
