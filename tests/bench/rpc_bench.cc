// rpc_bench PART DAEMON [EMPTY_SERVER]: the measurements that need a client quicker than Python.
// tests/bench/run starts it, and docs/performance.md describes each part.
#include <absl/synchronization/mutex.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <map>
#include <stdexcept>
#include <thread>

#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "proto/messages.h"
#include "puzzle/v1/puzzle.grpc.pb.h"
#include "tests/support/boards.h"

namespace puzzle {
namespace {

using Stub = v1::PuzzleSolver::Stub;
using Requests = std::vector<v1::SolveRequest>;

void Require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error(what);
}

template <typename Body>
double Seconds(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * (values.size() - 1))];
}

template <typename Request = v1::SolveRequest>
Request RequestFor(const Board& board, const std::string& engine = "") {
  Request request;
  ToMessage(board, *request.mutable_board());
  request.set_engine(engine);
  return request;
}

Requests Uniform(int side, int count, const std::string& engine = "") {
  Random random(side);
  Requests requests(count);
  for (auto& request : requests)
    request = RequestFor(RandomBoard(SolvedBoard({side, side}), random), engine);
  return requests;
}

template <typename Request, typename Response>
Response Call(Stub& stub,
              grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
              const Request& request) {
  grpc::ClientContext context;
  Response response;
  const grpc::Status status = (stub.*method)(&context, request, &response);
  Require(status.ok(), status.error_message());
  return response;
}

double TimeSolve(Stub& stub, const v1::SolveRequest& request) {
  return Seconds([&] { Call(stub, &Stub::Solve, request); });
}

// Seconds a board.
double TimeBatch(Stub& stub, const Requests& requests) {
  size_t answers = 0;
  const double seconds = Seconds([&] {
    grpc::ClientContext context;
    const auto stream = stub.SolveBatch(&context);
    const std::jthread writer([&] {
      v1::SolveBatchRequest next;
      for (const auto& request : requests) {
        *next.mutable_request() = request;
        stream->Write(next, grpc::WriteOptions().set_buffer_hint());
      }
      stream->WritesDone();
    });
    for (v1::SolveBatchResponse reply; stream->Read(&reply);) answers += !reply.has_error();
  });
  Require(answers == requests.size(), "a batch lost boards");
  return seconds / answers;
}

void Overhead(Stub& daemon, Stub& empty) {
  std::vector<double> solves, nothings;
  for (const auto& request : Uniform(3, 20'000)) {
    solves.push_back(TimeSolve(daemon, request));
    nothings.push_back(TimeSolve(empty, {}));
  }
  const auto print = [&](const char* what) {
    const double solve = Quantile(solves, 0.5), nothing = Quantile(nothings, 0.5);
    fmt::print("3x3 {}: {:.1f} us, empty {:.1f} us: {:.2f}x\n", what, solve * 1e6, nothing * 1e6,
               solve / nothing);
  };
  print("by one call");
  const Requests boards = Uniform(3, 50'000);
  solves.clear();
  nothings.clear();
  for (int round = 0; round < 5; ++round) {
    solves.push_back(TimeBatch(daemon, boards));
    nothings.push_back(TimeBatch(empty, Requests(boards.size())));
  }
  print("in a stream");
}

// The textbook search, as people first write it.
int StringSearch(const std::string& start) {
  std::map<std::string, int> distance = {{start, 0}};
  for (std::deque<std::string> queue = {start};; queue.pop_front()) {
    std::string board = queue.front();
    const int moves = distance[board];
    if (board == "123456780") return moves;
    const int blank = board.find('0');
    for (const Move move : kMoves) {
      const int cell = Size{3, 3}.Neighbor(blank, move);
      if (cell < 0) continue;
      std::swap(board[blank], board[cell]);
      if (distance.emplace(board, moves + 1).second) queue.push_back(board);
      std::swap(board[blank], board[cell]);
    }
  }
}

void BreadthFirst(Stub& daemon) {
  std::vector<double> ours, plain;
  for (int round = 0; round < 9; ++round) {
    ours.push_back(TimeSolve(daemon, RequestFor(ParseBoard("8 6 7/2 5 4/3 0 1"), "bfs")));
    plain.push_back(Seconds([] { Require(StringSearch("867254301") == 31, "wrong length"); }));
    malloc_trim(0);  // Or the next call would pay for merging the freed nodes.
  }
  const double bfs = Quantile(ours, 0.5), map = Quantile(plain, 0.5);
  fmt::print("hardest 3x3: bfs {:.1f} ms, std::map {:.0f} ms: {:.1f}x\n", bfs * 1e3, map * 1e3,
             map / bfs);
  const double one = TimeBatch(daemon, Uniform(3, 500, "bfs"));
  const double two = TimeBatch(daemon, Uniform(3, 500, "bidirectional"));
  fmt::print("random 3x3: bidirectional {:.0f} us, bfs {:.0f} us: {:.1f}x\n", two * 1e6, one * 1e6,
             one / two);
}

// A game of about 100 moves, whose mistakes are spread along it.
v1::VerifyRequest Game(Stub& daemon, const Board& start, Random& random) {
  Board board = start;
  std::string moves, rest;
  while (moves.size() + rest.size() < 100) {
    // Each round follows a shortest solution for a few moves, and then strays.
    for (const char letter : rest.substr(0, 4)) {
      board.Slide(*MoveFromLetter(letter));
      moves += letter;
    }
    const Move move = kMoves[random.Below(4)];
    if ((moves.empty() || moves.back() != Letter(Opposite(move))) && board.Slide(move)) {
      moves += Letter(move);
      for (const Move turn : kMoves) {
        if (IsVertical(turn) == IsVertical(move) || !board.Slide(turn)) continue;
        moves += Letter(turn);
        break;
      }
    }
    rest = Call(daemon, &Stub::Solve, RequestFor(board)).blank_moves();
  }
  auto request = RequestFor<v1::VerifyRequest>(start);
  request.set_moves(moves + rest);
  request.set_notation(v1::NOTATION_BLANK);
  return request;
}

void Features(Stub& daemon) {
  constexpr int kBoards = 300;
  Random random(5);
  double solve = 0, hint = 0, analysis = 0;
  for (int i = 0; i < kBoards; ++i) {
    const Board board = RandomBoard(SolvedBoard({4, 4}), random);
    solve += TimeSolve(daemon, RequestFor(board));
    hint += Seconds([&] { Call(daemon, &Stub::Hint, RequestFor<v1::HintRequest>(board)); });
  }
  fmt::print("4x4 solve: {:.0f} us; a hint: {:.1f} solves\n", solve / kBoards * 1e6, hint / solve);
  random = Random(5);
  Random strays(6);
  for (int i = 0; i < kBoards; ++i) {
    const auto game = Game(daemon, RandomBoard(SolvedBoard({4, 4}), random), strays);
    analysis += Seconds([&] {
      const auto reply = Call(daemon, &Stub::Verify, game);
      Require(reply.solved() && reply.analysis().unjudged_moves() == 0, "a game was not analysed");
    });
  }
  fmt::print("analysing a 100-move game: {:.1f} solves\n", analysis / solve);
  for (const auto& [length, count] : {std::pair(60, 200), {70, 20}}) {
    v1::GenerateRequest request;
    request.set_width(4);
    request.set_height(4);
    request.set_seed(1);
    request.set_length(length);
    request.set_count(count);
    int made = 0;
    const double seconds = Seconds([&] {
      grpc::ClientContext context;
      const auto stream = daemon.Generate(&context, request);
      for (v1::GenerateResponse reply; stream->Read(&reply);) made += reply.boards_size();
    });
    Require(made == count, "too few boards were generated");
    fmt::print("a board of exactly {} moves: {:.0f} solves\n", length,
               seconds / count / (solve / kBoards));
  }
}

void Fairness(Stub& daemon) {
  const auto p99 = [&](int side) {
    std::vector<double> times;
    for (const auto& request : Uniform(side, 2000)) times.push_back(TimeSolve(daemon, request));
    return Quantile(times, 0.99) * 1e3;
  };
  const double idle3 = p99(3), idle4 = p99(4);
  const auto running = [&] {
    return Call(daemon, &Stub::GetStatus, v1::GetStatusRequest()).running();
  };
  for (const auto& [engine, side] :
       {std::pair("idastar", 7), {"auto", 7}, {"auto", 100}, {"bfs", 4}}) {
    std::deque<grpc::ClientContext> contexts(4);
    std::deque<std::jthread> callers;
    auto request = Uniform(side, 1, engine)[0];
    request.mutable_limits()->set_seconds(INFINITY);
    for (grpc::ClientContext& context : contexts) {
      callers.emplace_back([&] {
        v1::SolveResponse response;
        daemon.Solve(&context, request, &response);
      });
    }
    while (running() < contexts.size()) std::this_thread::yield();
    const double busy3 = p99(3), busy4 = p99(4);
    Require(running() >= contexts.size(), "a long search ended too soon");
    const double release = Seconds([&] {
      for (grpc::ClientContext& context : contexts) context.TryCancel();
      while (running() > 0) std::this_thread::sleep_for(std::chrono::microseconds(500));
    });
    fmt::print(
        "beside four {0}x{0} by {1}: p99 of 3x3 {2:.2f} ms (idle {3:.2f}), of 4x4 {4:.2f} ms "
        "({5:.1f}x idle); all four freed {6:.0f} ms after cancelling\n",
        side, engine, busy3, idle3, busy4, busy4 / idle4, release * 1e3);
  }
}

// Callers on one connection, each of which makes the same call again as soon as it has ended.
class Crowd {
 public:
  Crowd(const std::string& address, const std::string& method,
        const google::protobuf::Message& request, int callers)
      : stub_(grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), Arguments())),
        path_("/puzzle.v1.PuzzleSolver/" + method),
        callers_(callers) {
    const grpc::Slice slice(request.SerializeAsString());
    request_ = {&slice, 1};
    for (Caller& caller : callers_) Start(caller);
    thread_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
  }

  int answered() const { return answered_; }
  int refused() const { return refused_; }

 private:
  // The first reply ends a call, so a stream is cancelled after it.
  struct Caller {
    std::optional<grpc::ClientContext> context;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
    grpc::ByteBuffer reply;
    grpc::Status status;
    int events = 0;
  };

  static grpc::ChannelArguments Arguments() {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    return arguments;
  }

  void Start(Caller& caller) {
    caller.stream.reset();
    caller.stream = stub_.PrepareCall(&caller.context.emplace(), path_, &queue_);
    caller.events = 0;
    caller.stream->StartCall(&caller);
  }

  void Serve(const std::stop_token& stop) {
    for (size_t open = callers_.size(); open > 0;) {
      void* tag = nullptr;
      bool ok = false;
      const auto until = std::chrono::system_clock::now() + std::chrono::milliseconds(50);
      const bool has_event = queue_.AsyncNext(&tag, &ok, until) == grpc::CompletionQueue::GOT_EVENT;
      if (stop.stop_requested()) {
        for (Caller& caller : callers_) caller.context->TryCancel();
      }
      if (!has_event) continue;
      Caller& caller = *static_cast<Caller*>(tag);
      switch (++caller.events) {
        case 1:
          caller.stream->WriteLast(request_, {}, tag);
          break;
        case 2:
          caller.stream->Read(&caller.reply, tag);
          break;
        case 3:
          ++(ok ? answered_ : refused_);
          caller.context->TryCancel();
          caller.stream->Finish(&caller.status, tag);
          break;
        default:
          stop.stop_requested() ? void(--open) : Start(caller);
      }
    }
  }

  grpc::GenericStub stub_;
  const std::string path_;
  grpc::ByteBuffer request_;
  grpc::CompletionQueue queue_;
  std::deque<Caller> callers_;
  std::atomic<int> answered_ = 0, refused_ = 0;
  std::jthread thread_;
};

void Flood(Stub& daemon, const std::string& address) {
  Random random(7);
  const auto run = [&](const char* what, const char* method, const auto& request) {
    constexpr int kCallers = 200;
    constexpr double kSeconds = 4;
    std::vector<double> times;
    {
      const Crowd crowd(address, method, request, kCallers);
      for (double spent = 0; spent < kSeconds;) {
        spent += Seconds([&] {
          times.push_back(
              TimeSolve(daemon, RequestFor(RandomWalk(SolvedBoard({4, 4}), 30, random))));
          std::this_thread::sleep_for(std::chrono::milliseconds(3));
        });
      }
      fmt::print(
          "{}: p99 {:.1f} ms, worst {:.0f} ms of {}; the flood had {} answers, {} refusals\n", what,
          Quantile(times, 0.99) * 1e3, Quantile(times, 1) * 1e3, times.size(), crowd.answered(),
          crowd.refused());
    }
    while (Call(daemon, &Stub::GetStatus, v1::GetStatusRequest()).running() > 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  };
  const auto limited = [](v1::SolveRequest request, double seconds) {
    request.mutable_limits()->set_seconds(seconds);
    return request;
  };
  const auto repeated = [](const std::string& text, int count) {
    std::string whole;
    while (count-- > 0) whole += text;
    return whole;
  };
  const Board largest = SolvedBoard({100, 100});
  run("3x3", "Solve", Uniform(3, 1)[0]);
  run("4x4", "Solve", Uniform(4, 1)[0]);
  run("4x4 by bfs for 5 ms", "Solve", limited(Uniform(4, 1, "bfs")[0], 0.005));
  run("4x4 by bfs", "Solve", Uniform(4, 1, "bfs")[0]);
  run("7x7", "Solve", Uniform(7, 1)[0]);
  run("100x100", "Solve", Uniform(100, 1)[0]);
  run("100x100 for 1 ms", "Solve", limited(Uniform(100, 1)[0], 0.001));
  run("100x100 by idastar", "Solve", Uniform(100, 1, "idastar")[0]);
  v1::SolveRequest known = RequestFor(largest);
  known.set_known_blank_moves(repeated("LR", 1'990'000));
  run("4 MB of known moves", "Solve", known);
  run("hints on 7x7", "Hint",
      RequestFor<v1::HintRequest>(RandomBoard(SolvedBoard({7, 7}), random)));
  auto verify = RequestFor<v1::VerifyRequest>(largest);
  verify.set_moves(repeated("L99R99", 20'000));
  run("verifies of 120 KB", "Verify", verify);
  verify.set_moves(known.known_blank_moves());
  run("verifies of 4 MB", "Verify", verify);
  v1::GenerateRequest generate;
  generate.set_width(100);
  generate.set_height(100);
  generate.set_count(1'000'000);
  run("generating 100x100", "Generate", generate);
  generate.set_length(5);
  run("the same with a length", "Generate", generate);
  run("listing tables", "ListTables", v1::ListTablesRequest());
}

}  // namespace
}  // namespace puzzle

int main(int argc, char** argv) try {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the product does.
  puzzle::Require(argc >= 3, "usage: rpc_bench PART DAEMON [EMPTY_SERVER]");
  const auto connect = [](const char* address) {
    return puzzle::Stub(grpc::CreateChannel(address, grpc::InsecureChannelCredentials()));
  };
  const std::string part = argv[1];
  puzzle::Stub daemon = connect(argv[2]), empty = connect(argv[argc - 1]);
  if (part == "overhead") puzzle::Overhead(daemon, empty);
  if (part == "breadth") puzzle::BreadthFirst(daemon);
  if (part == "flood") puzzle::Flood(daemon, argv[2]);
  if (part == "features") puzzle::Features(daemon);
  if (part == "fairness") puzzle::Fairness(daemon);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
