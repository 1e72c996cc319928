#include "daemon/service/handlers.h"

#include <absl/cleanup/cleanup.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "daemon/service/replies.h"
#include "daemon/service/requests.h"
#include "daemon/solving/parts.h"
#include "daemon/solving/prepare.h"
#include "daemon/solving/solutions.h"

namespace puzzle::daemon {
namespace {

constexpr double kHintSeconds = 1;
constexpr uint64_t kDefaultMaxSolutions = 1000;
// Quick boards share a message, up to this many cells; slow ones do not wait for each other.
constexpr int kCellsPerMessage = 1 << 14;
constexpr double kSecondsPerMessage = 0.01;

// Applies the limits that the request names, within the operator's cap.
void SetLimits(Request& request, const v1::Limits& limits, double default_seconds = kForever) {
  const ServiceOptions& options = request.service.options;
  request.Narrow({options.max_seconds});
  request.Narrow(ReadAllowance(limits, std::min(default_seconds, options.default_seconds)));
  if (limits.memory_bytes() > 0) request.LimitWorkingMemory(limits.memory_bytes());
}

void LogAnswer(Request& request, const v1::SolveResponse& answer) {
  if (!spdlog::should_log(spdlog::level::debug)) return;
  request.log_details = fmt::format(
      " outcome={} limit={} length={} lower_bound={} engine={} nodes={}",
      v1::Outcome_Name(answer.outcome()), v1::Limit_Name(answer.limit()), answer.length(),
      answer.lower_bound(), Quoted(answer.engine()), answer.statistics().nodes());
}

// The `Answer` that `response` is, or else the one that `field` finds in it.
template <typename Answer, typename Response, typename Field>
Answer& Inner(Response& response, Field field) {
  if constexpr (std::is_same_v<Response, Answer>) {
    return response;
  } else {
    return *std::invoke(field, response);
  }
}

// `Response` is a SolveResponse, or a message that holds either one or a Progress.
template <typename Response>
Step StartSolve(Request& request, const v1::SolveRequest& message, bool watch) {
  constexpr bool kIsWrapped = !std::is_same_v<Response, v1::SolveResponse>;
  Question question = ReadQuestion(message, request.runtime().registry);
  question.target = ReadTarget(message.target());
  question.known = ReadKnownMoves(message.known_blank_moves(), [&] { request.Yield(); });
  SetLimits(request, message.limits());
  const auto reply = [&request](const Answer& answer, std::optional<int> part_lower_bound = {}) {
    Response response;
    auto& inner = Inner<v1::SolveResponse>(response, [](auto& r) { return r.mutable_response(); });
    Write(answer, request.statistics(), inner);
    if (part_lower_bound) inner.set_part_lower_bound(*part_lower_bound);
    LogAnswer(request, inner);
    request.Reply(response);
  };
  if (message.has_part()) {
    request.expected_seconds = kLongSeconds;
    return [&request, reply, question = std::move(question), part = ReadPart(message)] {
      const auto [answer, lower_bound] = SolvePart(request, question, part);
      reply(answer, lower_bound);
      return true;
    };
  }
  const auto search = std::make_shared<Search>(request, std::move(question));
  if (const std::optional<Answer> answer = search->TryInstantly()) {
    reply(*answer);
    return nullptr;
  }
  request.expected_seconds = search->ExpectedSeconds();
  return [=, &request] {
    ProgressWriter progress(request, *search);
    reply(search->Run([&] {
      if constexpr (kIsWrapped) {
        if (!watch || !request.IsProgressDue()) return;
        Response response;
        progress.Write(*response.mutable_progress());
        request.SendProgress(response);
      }
    }));
    return true;
  };
}

Step Handle(Request& request, const v1::SolveRequest& message) {
  return StartSolve<v1::SolveResponse>(request, message, /*watch=*/false);
}

Step Handle(Request& request, const v1::WatchSolveRequest& message) {
  return StartSolve<v1::WatchSolveResponse>(request, message.request(), /*watch=*/true);
}

// Replies with what `compute` makes: at once if that should be instant and is, and else in a job.
template <typename Compute>
Step ReplyWith(Request& request, bool is_instant, Compute compute) {
  if (is_instant) {
    request.stopwatch().Start(request.runtime().Now());
    const absl::Cleanup stop = [&] { request.stopwatch().Stop(request.runtime().Now()); };
    const RequestContext::Scope scope(request, {kInstantSeconds});
    const auto response = compute();
    if (request.Reached() != Limit::kTime) {
      request.Reply(response);
      return nullptr;
    }
  }
  return [&request, compute = std::move(compute)] {
    request.Reply(compute());
    return true;
  };
}

// `Response` is a HintResponse, or a batch's message that holds one.
template <typename Response>
Step StartHint(Request& request, const v1::HintRequest& message) {
  Question question = ReadQuestion(message, request.runtime().registry);
  const bool is_instant = ChooseInstantEngine(request, question);
  question.known = ReadKnownMoves(message.known_blank_moves(), [&] { request.Yield(); });
  SetLimits(request, message.limits(), kHintSeconds);
  return ReplyWith(request, is_instant, [&request, question = std::move(question)] {
    Response response;
    auto& inner = Inner<v1::HintResponse>(response, &v1::SolveBatchResponse::mutable_hint);
    const Hint hint = GiveHint(request, question);
    Write(hint, request.statistics(), inner);
    LogAnswer(request, inner.solution());
    return response;
  });
}

void Verify(Request& request, const Question& question, const v1::VerifyRequest& message,
            v1::VerifyResponse& response) {
  const auto yield = [&] { request.Yield(); };
  const Play play = ReadPlay(question, message, yield);
  Write(question, play, response);
  if (!response.solved() && play.notation != Notation::kNumbers) {
    const Notation notation =
        play.notation == Notation::kBlank ? Notation::kTile : Notation::kBlank;
    const Play other =
        ReadMoves(question.board, message.moves(), notation, question.conditions.metric, yield);
    response.set_solves_in_other_notation(other.illegal.empty() &&
                                          question.conditions.goal.IsReached(other.reached));
  }
  if (message.skip_analysis() || !play.illegal.empty() || !response.solvable()) return;
  const Analysis analysis = Analyze(request, question, play);
  Write(analysis, request.statistics(), *response.mutable_analysis());
}

// `Response` is a VerifyResponse, or a batch's message that holds one.
template <typename Response>
Step StartVerify(Request& request, v1::VerifyRequest& message) {
  // Two characters, such as a far tile's number and a space, stand for under a side's length.
  constexpr size_t kMaxMovesPerCharacter = kMaxSide / 2;
  constexpr size_t kMaxInstantCharacters = 1000;
  Question question = ReadQuestion(message, request.runtime().registry);
  SetLimits(request, message.limits());
  const size_t most = std::min(message.moves().size() * kMaxMovesPerCharacter, kMaxMoves);
  const bool is_instant = message.moves().size() <= kMaxInstantCharacters &&
                          request.TryAdmit(most, 0, /*is_quick=*/true) &&
                          (message.skip_analysis() || ChooseInstantEngine(request, question));
  return ReplyWith(
      request, is_instant,
      [&request, most, question = std::move(question), message = std::move(message)] {
        if (!request.Admit(most, 0, /*is_quick=*/true)) throw NoMemoryNow();
        Response response;
        Verify(request, question, message,
               Inner<v1::VerifyResponse>(response, &v1::SolveBatchResponse::mutable_verify));
        return response;
      });
}

Step Handle(Request& request, const v1::HintRequest& message) {
  return StartHint<v1::HintResponse>(request, message);
}

Step Handle(Request& request, v1::VerifyRequest& message) {
  return StartVerify<v1::VerifyResponse>(request, message);
}

Step Handle(Request& request, v1::SolveBatchRequest& message) {
  using Response = v1::SolveBatchResponse;
  if (message.has_request() + message.has_hint() + message.has_verify() > 1) {
    throw Failure(kInvalidField, "set only one of request, hint and verify", "request");
  }
  if (message.has_hint()) return StartHint<Response>(request, message.hint());
  if (message.has_verify()) return StartVerify<Response>(request, *message.mutable_verify());
  return StartSolve<Response>(request, message.request(), message.watch());
}

Step Handle(Request& request, const v1::ListSolutionsRequest& message) {
  const auto list = std::make_shared<ShortestSolutions>(
      request, ReadQuestion(message, request.runtime().registry));
  SetLimits(request, message.limits());
  const uint64_t most =
      message.max_solutions() > 0 ? message.max_solutions() : kDefaultMaxSolutions;
  return [&request, list, most, sent = uint64_t{0}]() mutable {
    // Looking for one past the cap tells whether the list is complete.
    const std::optional<Moves> moves = list->Next();
    v1::ListSolutionsResponse response;
    if (moves && sent < most) {
      response.set_blank_moves(Letters(*moves));
      ++sent;
    } else {
      auto& summary = *response.mutable_summary();
      summary.set_count(sent);
      summary.set_complete(!moves && list->limit() == Limit::kNone);
      if (sent < most) summary.set_limit(ToProto(list->limit()));
      Write(list->shortest(), request.statistics(), *summary.mutable_shortest());
    }
    request.Reply(response);
    return response.has_summary();
  };
}

v1::SplitResponse Handle(Request& request, const v1::SplitRequest& message) {
  Question question = ReadQuestion(message, request.runtime().registry);
  question.known = ReadKnownMoves(message.known_blank_moves(), [&] { request.Yield(); });
  SetLimits(request, message.limits());
  const Split split = SplitProof(request, question, ReadPartCount(message.parts()));
  v1::SplitResponse response;
  Write(split.answer, request.statistics(), *response.mutable_solution());
  for (const Part& part : split.parts) ToMessage(part, *response.add_parts());
  LogAnswer(request, response.solution());
  return response;
}

Step Handle(Request& request, const v1::GenerateRequest& message) {
  BoardSpec spec = ReadBoardSpec(message, request.runtime().registry);
  spec.per_board = ReadAllowance(message.limits(), request.service.options.default_seconds);
  request.Narrow({request.service.options.max_seconds});
  if (message.limits().memory_bytes() > 0)
    request.LimitWorkingMemory(message.limits().memory_bytes());
  const auto generator = std::make_shared<Generator>(request, spec);
  return [&request, generator, left = spec.count, seed = spec.seed,
          metric = spec.conditions.metric]() mutable {
    // If a limit ends this wait, the generator reports it.
    request.Admit(std::min<uint64_t>(left * generator->size().cells(), 2 * kCellsPerMessage), 0,
                  /*is_quick=*/left == 1);
    const double until = request.runtime().Now() + kSecondsPerMessage;
    v1::GenerateResponse response;
    response.set_seed(seed);
    response.set_metric(ToMessage(metric));
    for (int cells = 0; cells < kCellsPerMessage && left > 0 && request.runtime().Now() < until;) {
      const std::optional<Board> board = generator->Next();
      if (board) ToMessage(*board, *response.add_boards());
      cells += generator->size().cells();
      left = board ? left - 1 : 0;
    }
    response.set_limit(ToProto(generator->limit()));
    request.Reply(response);
    return left == 0;
  };
}

v1::PrepareTablesResponse Handle(Request& request, const v1::PrepareTablesRequest& message) {
  using Response = v1::PrepareTablesResponse;
  const Conditions conditions = ReadConditions(message, ReadSize(message.width(), message.height()),
                                               request.runtime().registry);
  return ToTables<Response>(Prepare(request, conditions, [&](auto list) {
    if (request.IsProgressDue()) request.SendProgress(ToTables<Response>(list()));
  }));
}

v1::ListEnginesResponse Handle(Request& request, const v1::ListEnginesRequest& /*message*/) {
  v1::ListEnginesResponse response;
  for (const Engine& engine : request.runtime().registry.engines()) {
    Write(engine, *response.add_engines());
  }
  return response;
}

v1::ListTablesResponse Handle(Request& request, const v1::ListTablesRequest& /*message*/) {
  return ToTables<v1::ListTablesResponse>(request.runtime().tables.List(/*read_folder=*/true));
}

void RequireOwner(const Request& request) {
  if (request.IsFromOwner()) return;
  throw Failure(kOwnerOnly, "only the daemon's owner may do this, over its Unix socket");
}

v1::DeleteTablesResponse Handle(Request& request, const v1::DeleteTablesRequest& message) {
  RequireOwner(request);
  // Keys only ever select from the list, so none can name a path.
  std::vector<TableInfo> tables = request.runtime().tables.List(/*read_folder=*/true);
  for (const std::string& key : message.keys()) {
    if (std::ranges::count(tables, key, &TableInfo::key) > 0) continue;
    throw Failure(kUnknownTable, "there is no table " + Quoted(key, 160) + "; list the tables",
                  "keys");
  }
  std::erase_if(tables, [&](const TableInfo& table) {
    return !message.all() && std::ranges::count(message.keys(), table.key) == 0;
  });
  for (const TableInfo& table : tables) request.runtime().tables.Delete(table.key);
  return ToTables<v1::DeleteTablesResponse>(tables);
}

v1::GetStatusResponse Handle(Request& request, const v1::GetStatusRequest& /*message*/) {
  const Service& service = request.service;
  const Runtime& runtime = service.runtime;
  const Scheduler::Load load = runtime.scheduler.load();
  v1::GetStatusResponse response;
  response.set_version(PUZZLE_VERSION);
  response.set_pid(getpid());
  response.set_uptime_seconds(runtime.Now() - service.started_at);
  response.set_threads(runtime.scheduler.threads());
  response.set_running(load.running);
  response.set_queued(load.queued);
  response.set_stalled(load.stalled);
  response.set_open_calls(service.call_count() - 1);
  response.set_requests(service.requests);
  response.set_nodes(runtime.nodes);
  response.set_memory_bytes(runtime.budget.used());
  response.set_memory_limit_bytes(runtime.budget.limit());
  response.set_idle_exit_seconds(service.options.idle_exit_seconds);
  return response;
}

v1::StopResponse Handle(Request& request, const v1::StopRequest& /*message*/) {
  RequireOwner(request);
  request.service.options.stop();
  return {};
}

// Parses the message for its handler, which returns either its only reply or a Step.
template <typename Message>
Step Parse(Request& request, std::string bytes) {
  Message message;
  if (!message.ParseFromString(std::exchange(bytes, {}))) {
    throw Failure(kInvalidMessage, fmt::format("the request is not a valid {}; check that its text "
                                               "is UTF-8",
                                               message.GetTypeName()));
  }
  if constexpr (std::is_same_v<decltype(Handle(request, message)), Step>) {
    return Handle(request, message);
  } else {
    request.Reply(Handle(request, message));
    return nullptr;
  }
}

}  // namespace

std::span<const Method> Methods() {
  using enum Method::Kind;
  using enum Method::Start;
  static constexpr Method kMethods[] = {
      {"Solve", kUnary, kAtOnce, Parse<v1::SolveRequest>},
      {"SolveBatch", kBatch, kAtOnce, Parse<v1::SolveBatchRequest>},
      {"WatchSolve", kServerStream, kAtOnce, Parse<v1::WatchSolveRequest>},
      {"Hint", kUnary, kAtOnce, Parse<v1::HintRequest>},
      {"Verify", kUnary, kAtOnce, Parse<v1::VerifyRequest>},
      {"ListSolutions", kServerStream, kInJob, Parse<v1::ListSolutionsRequest>},
      {"Split", kUnary, kInJob, Parse<v1::SplitRequest>},
      {"Generate", kServerStream, kInJob, Parse<v1::GenerateRequest>},
      {"ListEngines", kUnary, kAlwaysAtOnce, Parse<v1::ListEnginesRequest>},
      {"PrepareTables", kServerStream, kInJob, Parse<v1::PrepareTablesRequest>},
      {"ListTables", kUnary, kAlwaysInJob, Parse<v1::ListTablesRequest>},
      {"DeleteTables", kUnary, kAlwaysInJob, Parse<v1::DeleteTablesRequest>},
      {"GetStatus", kUnary, kAlwaysAtOnce, Parse<v1::GetStatusRequest>},
      {"Stop", kUnary, kAlwaysAtOnce, Parse<v1::StopRequest>}};
  return kMethods;
}

}  // namespace puzzle::daemon
