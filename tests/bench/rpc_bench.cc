// rpc_bench PART DAEMON [EMPTY_SERVER]: the measurements that need a client quicker than Python.
// tests/bench/run starts it, and docs/performance.md describes each part.
#include <absl/synchronization/mutex.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>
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
  request.mutable_board()->set_width(board.size().width);
  request.mutable_board()->set_height(board.size().height);
  request.mutable_board()->mutable_tiles()->Add(board.tiles().begin(), board.tiles().end());
  request.set_engine(engine);
  return request;
}

Requests Uniform(int side, int count, const std::string& engine = "") {
  Random random(side);
  Requests requests(count);
  for (auto& request : requests)
    request = RequestFor(RandomBoard(MakeGoal({side, side}), random), engine);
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

void Floods(Stub& daemon) {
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
    const Board board = RandomBoard(MakeGoal({4, 4}), random);
    solve += TimeSolve(daemon, RequestFor(board));
    hint += Seconds([&] { Call(daemon, &Stub::Hint, RequestFor<v1::HintRequest>(board)); });
  }
  fmt::print("4x4 solve: {:.0f} us; a hint: {:.1f} solves\n", solve / kBoards * 1e6, hint / solve);
  random = Random(5);
  Random strays(6);
  for (int i = 0; i < kBoards; ++i) {
    const auto game = Game(daemon, RandomBoard(MakeGoal({4, 4}), random), strays);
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
  if (part == "floods") puzzle::Floods(daemon);
  if (part == "features") puzzle::Features(daemon);
  if (part == "fairness") puzzle::Fairness(daemon);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
