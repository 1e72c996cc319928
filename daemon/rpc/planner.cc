#include "daemon/rpc/planner.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "daemon/rpc/replies.h"
#include "daemon/solving/prepare.h"
#include "daemon/solving/solutions.h"
#include "engines/puzzle/goal.h"

namespace puzzle::daemon {
namespace {

constexpr double kHintSeconds = 1;
constexpr uint64_t kDefaultMaxSolutions = 1000;

// A task together with the effort that it refers to.
template <typename Task>
struct Funded {
  template <typename Input>
  Funded(Resources& resources, const Planner::Call& call, const Limits& limits, Input input)
      : effort(resources, call, limits), task(effort, std::move(input)) {}

  Effort effort;
  Task task;
  uint64_t sent = 0;  // Of the things that it streams.
};

template <typename Task>
std::shared_ptr<Effort> EffortOf(const std::shared_ptr<Funded<Task>>& funded) {
  return {funded, &funded->effort};
}

// Moves can run to megabytes a request, so they count against the budget while it waits and runs.
void HoldMoves(Effort& effort, size_t bytes) {
  if (bytes > 4096 && !effort.Reserve(bytes)) {
    throw Failure(kOutOfMemory,
                  "the memory limit has no room for so many moves; raise it, or try again later");
  }
}

template <typename Response>
v1::SolveResponse& AnswerIn(Response& response) {
  if constexpr (std::is_same_v<Response, v1::SolveResponse>) {
    return response;
  } else {
    return *response.mutable_response();
  }
}

void WritePlay(const Question& question, const Play& play, v1::VerifyResponse& out) {
  out.set_notation(static_cast<v1::Notation>(static_cast<int>(play.notation) + 1));
  if (!play.illegal.empty()) out.set_first_illegal_move(play.moves.size() + 1);
  out.set_illegal_reason(play.illegal);
  out.set_solved(play.illegal.empty() && play.reached == question.goal);
  Write(play.reached, *out.mutable_reached());
  out.set_length(play.moves.size());
  out.set_slides(CountSlides(play.moves));
  out.set_solvable(IsSolvable(question.board, question.goal));
}

void WriteTables(const std::vector<TableInfo>& tables, v1::PrepareTablesResponse& out) {
  for (const TableInfo& table : tables) Write(table, *out.add_tables());
}

}  // namespace

template <typename Response>
Work<Response> Planner::PlanSolve(const v1::SolveRequest& request, bool watch, const Call& call,
                                  Response& out) const {
  Question question = ReadQuestion(request, resources_.registry);
  question.target = ReadTarget(request.target());
  question.known = ReadKnownMoves(request.known_blank_moves());
  const auto search = std::make_shared<Funded<Search>>(
      resources_, call, ReadLimits(request.limits(), policy_), std::move(question));
  if (const std::optional<Answer> answer = search->task.TryInstantly()) {
    Write(*answer, search->effort.statistics(), AnswerIn(out));
    return {};
  }
  HoldMoves(search->effort, request.known_blank_moves().size());
  return {EffortOf(search), [search, watch](Response& response, const Notify<Response>& notify) {
            Watcher watcher;
            if constexpr (!std::is_same_v<Response, v1::SolveResponse>) {
              const auto tell = [&notify, sent = std::make_shared<int>(PUZZLE_NO_BOUND)](
                                    const Progress& progress) {
                notify([=](Response& news) { Write(progress, *sent, *news.mutable_progress()); });
              };
              watcher = tell;
            }
            const Answer answer = search->task.Run(kForever, watch ? watcher : nullptr);
            Write(answer, search->effort.statistics(), AnswerIn(response));
            return false;
          }};
}

Work<v1::SolveResponse> Planner::Plan(const v1::SolveRequest& request, const Call& call,
                                      v1::SolveResponse& out) const {
  return PlanSolve(request, false, call, out);
}

Work<v1::SolveBatchResponse> Planner::Plan(const v1::SolveBatchRequest& request, const Call& call,
                                           v1::SolveBatchResponse& out) const {
  return PlanSolve(request.request(), request.watch(), call, out);
}

Work<v1::WatchSolveResponse> Planner::Plan(const v1::WatchSolveRequest& request, const Call& call,
                                           v1::WatchSolveResponse& out) const {
  return PlanSolve(request.request(), true, call, out);
}

Work<v1::HintResponse> Planner::Plan(const v1::HintRequest& request, const Call& call,
                                     v1::HintResponse& /*out*/) const {
  Question question = ReadQuestion(request, resources_.registry);
  question.known = ReadKnownMoves(request.known_blank_moves());
  const TimePolicy policy{std::min(kHintSeconds, policy_.default_seconds), policy_.max_seconds};
  const auto effort =
      std::make_shared<Effort>(resources_, call, ReadLimits(request.limits(), policy));
  HoldMoves(*effort, 2 * question.known.size());
  return {effort, [effort, question = std::move(question)](v1::HintResponse& out, const auto&) {
            const Hint hint = GiveHint(*effort, question);
            Write(hint, effort->statistics(), out);
            return false;
          }};
}

Work<v1::VerifyResponse> Planner::Plan(const v1::VerifyRequest& request, const Call& call,
                                       v1::VerifyResponse& /*out*/) const {
  const Question question = ReadQuestion(request, resources_.registry);
  const auto effort =
      std::make_shared<Effort>(resources_, call, ReadLimits(request.limits(), policy_));
  HoldMoves(*effort, request.moves().size());
  v1::VerifyRequest kept;  // Only what the job needs, which is what the budget counts.
  kept.set_moves(request.moves());
  kept.set_notation(request.notation());
  kept.set_skip_analysis(request.skip_analysis());
  // A few bytes can stand for millions of moves, so even the reading is a job.
  return {
      effort, [effort, question, request = std::move(kept)](v1::VerifyResponse& out, const auto&) {
        const Play play = ReadPlay(question.board, request);
        WritePlay(question, play, out);
        if (!out.solved() && play.notation != Notation::kNumbers) {
          const Play other =
              ReadMoves(question.board, request.moves(),
                        play.notation == Notation::kBlank ? Notation::kTile : Notation::kBlank);
          out.set_solves_in_other_notation(other.illegal.empty() && other.reached == question.goal);
        }
        if (request.skip_analysis() || !play.illegal.empty() || !out.solvable()) return false;
        HoldMoves(*effort, play.moves.size() * (2 + 2 * sizeof(int)));
        const Analysis analysis = Analyze(*effort, question, play.moves);
        Write(analysis, effort->statistics(), *out.mutable_analysis());
        return false;
      }};
}

Work<v1::ListSolutionsResponse> Planner::Plan(const v1::ListSolutionsRequest& request,
                                              const Call& call,
                                              v1::ListSolutionsResponse& /*out*/) const {
  const auto list = std::make_shared<Funded<ShortestSolutions>>(
      resources_, call, ReadLimits(request.limits(), policy_),
      ReadQuestion(request, resources_.registry));
  const uint64_t most =
      request.max_solutions() > 0 ? request.max_solutions() : kDefaultMaxSolutions;
  return {EffortOf(list), [list, most](v1::ListSolutionsResponse& out, const auto&) {
            // Looking for one past the cap tells whether the list is complete.
            const std::optional<Moves> moves = list->task.Next();
            if (moves && list->sent < most) {
              out.set_blank_moves(Letters(*moves));
              ++list->sent;
              return true;
            }
            auto& summary = *out.mutable_summary();
            summary.set_count(list->sent);
            summary.set_complete(!moves && list->task.limit() == Limit::kNone);
            if (list->sent < most) summary.set_limit(ToProto(list->task.limit()));
            Write(list->task.shortest(), list->effort.statistics(), *summary.mutable_shortest());
            return false;
          }};
}

Work<v1::GenerateResponse> Planner::Plan(const v1::GenerateRequest& request, const Call& call,
                                         v1::GenerateResponse& /*out*/) const {
  const Order order = ReadOrder(request, resources_.registry);
  const auto generator = std::make_shared<Funded<Generator>>(
      resources_, call, ReadLimits(request.limits(), policy_), order);
  return {
      EffortOf(generator),
      [generator, count = order.count, seed = order.seed](v1::GenerateResponse& out, const auto&) {
        // Quick boards share a message, and slow ones do not wait for each other.
        constexpr int kMessageCells = 1 << 14;
        const double until = Now() + 0.01;
        out.set_seed(seed);
        for (int cells = 0; cells < kMessageCells && generator->sent < count && Now() < until;) {
          const std::optional<Board> board = generator->task.Next();
          if (!board) {
            out.set_limit(ToProto(generator->task.limit()));
            return false;
          }
          Write(*board, *out.add_boards());
          cells += board->size().cells();
          ++generator->sent;
        }
        return generator->sent < count;
      }};
}

Work<v1::PrepareTablesResponse> Planner::Plan(const v1::PrepareTablesRequest& request,
                                              const Call& call,
                                              v1::PrepareTablesResponse& /*out*/) const {
  using Response = v1::PrepareTablesResponse;
  const Board goal = ReadGoal(request.goal(), ReadSize(request.width(), request.height()));
  const Engine* engine = resources_.registry.Find(request.engine());
  const auto effort = std::make_shared<Effort>(resources_, call, Limits{});
  return {effort, [effort, goal, engine](Response& out, const Notify<Response>& notify) {
            const auto tell = [&](const std::vector<TableInfo>& tables) {
              notify([tables](Response& news) { WriteTables(tables, news); });
            };
            WriteTables(Prepare(*effort, goal, engine, tell), out);
            return false;
          }};
}

}  // namespace puzzle::daemon
