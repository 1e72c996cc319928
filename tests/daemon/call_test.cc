// The path of a call, from messages to replies, over a transport that the test drives.
#include "daemon/service/call.h"

#include <gmock/gmock.h>

#include "daemon/service/monitor.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "proto/messages.h"
#include "tests/daemon/fixture.h"
#include "tests/support/boards.h"

namespace puzzle::daemon {
namespace {

using ::testing::ElementsAre;

// Plays the client and the network. Like gRPC, it answers each operation later, from outside it.
class Client final : public Transport {
 public:
  Client(Service& service, std::string_view method, double seconds = kForever)
      : call_(std::make_shared<Call>(service, *std::ranges::find(Methods(), method, &Method::name),
                                     *this, seconds)) {
    call_->Start();
  }

  ~Client() override {
    call_->OnCancelled();
    takes_replies = true;
    Finish();
  }

  void Send(const google::protobuf::MessageLite& message) {
    unsent.push_back(message.SerializeAsString());
  }

  // Answers the operations that are under way, and returns whether the call has ended.
  bool Pump() {
    std::unique_lock lock(mutex_);
    const bool reads = (!unsent.empty() || closes) && std::exchange(is_reading_, false);
    const bool aborted = aborted_;
    const bool writes = (takes_replies || aborted) && std::exchange(is_writing_, false);
    const bool ends = std::exchange(is_finishing_, false);
    lock.unlock();
    if (reads && unsent.empty()) call_->OnEndOfMessages();
    if (reads && !unsent.empty()) {
      call_->OnMessage({unsent.front().size(), [bytes = unsent.front()] { return bytes; }});
      unsent.pop_front();
    }
    if (writes) call_->OnWritten(!aborted);
    if (ends) call_->OnFinished();
    call_->Flush();
    return has_ended_ |= ends;
  }

  // Runs the call to its end, and returns "OK" or the reason for its failure.
  std::string Finish() {
    WaitUntil([&] { return Pump(); });
    return status_;
  }

  template <typename Response>
  std::vector<Response> replies() {
    const std::scoped_lock lock(mutex_);
    std::vector<Response> parsed(replies_.size());
    for (size_t i = 0; i < parsed.size(); ++i) EXPECT_TRUE(parsed[i].ParseFromString(replies_[i]));
    return parsed;
  }

  Call& call() { return *call_; }

  std::deque<std::string> unsent;
  bool closes = true;  // Whether it ends its messages after the last.
  bool takes_replies = true;

 private:
  void Read() override {
    const std::scoped_lock lock(mutex_);
    EXPECT_FALSE(std::exchange(is_reading_, true));
  }

  void Write(std::string reply, bool /*more*/) override {
    const std::scoped_lock lock(mutex_);
    EXPECT_FALSE(std::exchange(is_writing_, true));
    replies_.push_back(std::move(reply));
  }

  void Finish(std::optional<std::string> last_reply, const Failure* failure) override {
    const std::scoped_lock lock(mutex_);
    EXPECT_TRUE(!is_writing_ && status_.empty());
    if (last_reply) replies_.push_back(std::move(*last_reply));
    status_ = failure != nullptr ? failure->reason().name : "OK";
    is_finishing_ = true;
  }

  void Abort() override {
    const std::scoped_lock lock(mutex_);
    aborted_ = true;
  }

  std::string Peer() const override { return "ipv4:127.0.0.1:1"; }

  std::mutex mutex_;
  std::vector<std::string> replies_;
  std::string status_;
  bool is_reading_ = false, is_writing_ = false, is_finishing_ = false, aborted_ = false;
  bool has_ended_ = false;
  std::shared_ptr<Call> call_;
};

class Calls : public CoreTest {
 protected:
  Calls() { Serve(); }

  // Call it after a change of `options_`.
  void Serve() {
    service_.reset();
    Restart();
    const auto record = [this](const char*, const char* status, double) {
      const std::scoped_lock lock(mutex_);
      statuses_.emplace_back(status);
    };
    service_.emplace(*runtime_, ServiceOptions{.on_request = record});
  }

  std::vector<std::string> Recorded() {
    const std::scoped_lock lock(mutex_);
    return statuses_;
  }

  static v1::SolveBatchRequest Ask(const Board& board, const char* engine = "") {
    v1::SolveBatchRequest message;
    ToMessage(board, *message.mutable_request()->mutable_board());
    message.mutable_request()->set_engine(engine);
    return message;
  }

  v1::SolveBatchRequest Endless() {
    auto message = Ask(RandomBoard(SolvedBoard({7, 7}), random_), "idastar");
    message.mutable_request()->mutable_limits()->set_seconds(kForever);
    return message;
  }

  Random random_{1};
  std::mutex mutex_;
  std::vector<std::string> statuses_;
  std::optional<Service> service_;
};

TEST_F(Calls, BatchesOnManyThreadsKeepTheirOrder) {
  std::vector<std::jthread> clients(4);
  for (int seed = 0; std::jthread& thread : clients) {
    thread = std::jthread([this, seed = seed++] {
      Random random(seed);
      Client client(*service_, "SolveBatch");
      std::vector<Board> boards;
      for (int i = 0; i < 400; ++i) {
        boards.push_back(RandomWalk(SolvedBoard({3 + i % 3, 3}), 1 + i % 14, random));
        client.Send(Ask(boards.back(), i % 2 == 0 ? "bidirectional" : ""));
      }
      EXPECT_EQ(client.Finish(), "OK");
      const auto replies = client.replies<v1::SolveBatchResponse>();
      ASSERT_EQ(replies.size(), boards.size());
      for (size_t i = 0; i < boards.size(); ++i) {
        const Moves moves = ParseLetters(replies[i].response().blank_moves());
        EXPECT_TRUE(Solves(boards[i], moves, SolvedBoard(boards[i].size())));
      }
    });
  }
  clients.clear();
  EXPECT_EQ(Recorded(), std::vector<std::string>(1600, "OK"));
}

TEST_F(Calls, AMessageThatCannotBeParsedFailsInItsPlace) {
  Client batch(*service_, "SolveBatch");
  batch.Send(Ask(SolvedBoard({2, 2})));
  batch.unsent.emplace_back("\xff\xff");
  batch.Send(Ask(SolvedBoard({2, 2})));
  EXPECT_EQ(batch.Finish(), "OK");
  EXPECT_EQ(batch.replies<v1::SolveBatchResponse>().at(1).error().reason(), "INVALID_MESSAGE");
  EXPECT_THAT(Recorded(), ElementsAre("OK", "INVALID_MESSAGE", "OK"));
  for (const Method& method : Methods()) {
    if (method.kind == Method::Kind::kBatch) continue;
    Client garbled(*service_, method.name), silent(*service_, method.name);
    garbled.unsent.emplace_back("\xff\xff");
    EXPECT_EQ(garbled.Finish(), "INVALID_MESSAGE") << method.name;
    EXPECT_EQ(silent.Finish(), "INVALID_MESSAGE") << method.name;
  }
}

TEST_F(Calls, RefusedAndCancelledRequestsAreRecordedAsSuch) {
  options_.max_callers = 1;
  Serve();
  Client endless(*service_, "Solve"), refused(*service_, "Generate");
  endless.Send(Endless().request());
  endless.Pump();
  refused.Send(v1::GenerateRequest());
  EXPECT_EQ(refused.Finish(), "BUSY");
  endless.call().OnCancelled();
  EXPECT_EQ(endless.Finish(), "CANCELLED");
  AwaitJobs();
  EXPECT_THAT(Recorded(), ElementsAre("BUSY", "CANCELLED"));
}

TEST_F(Calls, AFullQueueRefusesAnIdleBatchsNextBoardButNotTheTables) {
  options_.max_callers = 1;
  Serve();
  Client batch(*service_, "SolveBatch"), endless(*service_, "Solve"), list(*service_, "ListTables");
  batch.closes = false;
  const auto ask = [&](size_t count) {
    batch.Send(Ask(ParseBoard("1 2 3/4 5 6/0 7 8"), "bfs"));
    WaitUntil(
        [&] { return batch.Pump(), batch.replies<v1::SolveBatchResponse>().size() == count; });
    return batch.replies<v1::SolveBatchResponse>().back().error().reason();
  };
  EXPECT_EQ(ask(1), "");
  AwaitJobs();
  endless.Send(Endless().request());
  endless.Pump();
  EXPECT_EQ(ask(2), "BUSY");
  list.Send(v1::ListTablesRequest());
  EXPECT_EQ(list.Finish(), "OK");
}

TEST_F(Calls, AClientWhoStallsHoldsBoundedRepliesAndNoJob) {
  Client batch(*service_, "SolveBatch"), stream(*service_, "Generate");
  batch.takes_replies = stream.takes_replies = false;
  for (int i = 0; i < 1000; ++i) batch.Send(Ask(SolvedBoard({2, 2})));
  v1::GenerateRequest generate;
  generate.set_width(30);
  generate.set_height(30);
  generate.set_count(1'000'000);
  stream.Send(generate);
  for (int i = 0; i < 1000; ++i) batch.Pump(), stream.Pump();
  AwaitJobs();
  EXPECT_EQ(batch.unsent.size(), 1000 - 256 - 1);
  EXPECT_THAT(runtime_->budget.used(),
              testing::AllOf(testing::Gt(256 << 10), testing::Lt(400 << 10)));

  batch.takes_replies = true;
  EXPECT_EQ(batch.Finish(), "OK");
  EXPECT_EQ(batch.replies<v1::SolveBatchResponse>().size(), 1000);
  stream.call().OnCancelled();
  stream.Finish();
  WaitUntil([&] { return runtime_->budget.used() == 0; });
}

TEST_F(Calls, CancellingAtAnyMomentLeavesNothingBehind) {
  for (int pumps = 0; pumps < 60; ++pumps) {
    Client client(*service_, "SolveBatch");
    for (int i = 0; i < 20; ++i) {
      client.Send(i == 10 ? Endless() : Ask(RandomWalk(SolvedBoard({6, 6}), 9, random_), "bfs"));
    }
    for (int i = 0; i < pumps; ++i) client.Pump();
  }
  AwaitJobs();
  WaitUntil([&] { return runtime_->budget.used() == 0; });
  EXPECT_EQ(service_->call_count(), 0);
}

TEST_F(Calls, ALongVerifyYieldsOftenAndStopsOnceCancelled) {
  // The clock is read at every checkpoint, so its readings count them.
  std::atomic<int> readings = 0, hold_at = INT_MAX;
  options_.clock = [&] {
    if (++readings == hold_at) WaitUntil([&] { return hold_at == INT_MAX; });
    return 1.0;
  };
  Serve();
  v1::VerifyRequest message;
  ToMessage(SolvedBoard({2, 2}), *message.mutable_board());
  for (int i = 0; i < 500'000; ++i) message.mutable_moves()->append("LR");
  message.set_notation(v1::NOTATION_BLANK);
  message.set_skip_analysis(true);
  const auto count_readings = [&](bool cancel) {
    readings = 0;
    hold_at = cancel ? 50 : INT_MAX;
    Client client(*service_, "Verify");
    client.Send(message);
    client.Pump();
    if (cancel) {
      WaitUntil([&] { return readings >= hold_at; });
      client.call().OnCancelled();
      hold_at = INT_MAX;
    }
    AwaitJobs();
    return readings.load();
  };
  EXPECT_GT(count_readings(/*cancel=*/false), 200);
  EXPECT_LT(count_readings(/*cancel=*/true), 70);
  options_.clock = SteadyClock;
  Serve();
}

TEST_F(Calls, ASearchEndsWellBeforeTheDeadline) {
  options_.clock = [this] { return now_ + 1e-4 * runtime_->nodes; };
  Serve();
  Client client(*service_, "Solve", /*seconds=*/120);
  client.Send(Endless().request());
  EXPECT_EQ(client.Finish(), "OK");
  const v1::SolveResponse reply = client.replies<v1::SolveResponse>().at(0);
  EXPECT_EQ(reply.limit(), v1::LIMIT_TIME);
  // A client may enforce a deadline that is 4% shorter than the one it sent.
  EXPECT_THAT(reply.statistics().search_seconds(),
              testing::AllOf(testing::Gt(113), testing::Lt(115.2)));
}

TEST_F(Calls, DrainingAnswersWhatWasAskedAndRefusesTheRest) {
  Client client(*service_, "SolveBatch");
  client.closes = false;
  client.Send(Endless());
  client.Pump();
  service_->draining = true;
  client.Send(Endless());
  client.Pump();
  runtime_->scheduler.Stop();
  EXPECT_EQ(client.Finish(), "SHUTTING_DOWN");
  EXPECT_EQ(client.replies<v1::SolveBatchResponse>().at(0).response().limit(), v1::LIMIT_SHUTDOWN);
}

TEST_F(Calls, BuffersAreChargedToTheBudgetAndPastItCallsThatAreArrivingAreRefused) {
  std::atomic<uint64_t> resident = 60 << 20;
  Client arriving(*service_, "Verify"), searching(*service_, "Solve");
  arriving.closes = false;
  searching.Send(Endless().request());
  searching.Pump();
  const Monitor monitor(*service_, [&] { return resident.load(); }, [](bool) {});
  WaitUntil([&] { return runtime_->budget.used() == 24 << 20; });
  EXPECT_FALSE(arriving.Pump());
  resident = 200 << 20;
  EXPECT_EQ(arriving.Finish(), "BUSY");
  EXPECT_FALSE(searching.Pump());
  resident = 0;
  WaitUntil([&] { return runtime_->budget.used() < 8 << 20; });
}

TEST_F(Calls, AReplyOnItsWayIsNotShedUnlessItsReaderStalls) {
  service_.reset();
  UseFakeClock();
  Serve();
  Client slow(*service_, "Solve");
  slow.takes_replies = false;
  Client batch(*service_, "SolveBatch");
  batch.takes_replies = batch.closes = false;
  batch.Send(Ask(SolvedBoard({2, 2})));
  batch.Pump();
  now_ += 0.5;
  EXPECT_EQ(slow.call().WaitsFor(now_), Call::Wait::kRequest);
  EXPECT_EQ(batch.call().WaitsFor(now_), Call::Wait::kBoardOfIdleBatch);
  slow.Send(Ask(SolvedBoard({2, 2})).request());
  slow.Pump();
  EXPECT_EQ(slow.call().WaitsFor(now_ + 0.5), Call::Wait::kNothing);
  EXPECT_EQ(batch.call().WaitsFor(now_ + 1), Call::Wait::kReader);
}

}  // namespace
}  // namespace puzzle::daemon
