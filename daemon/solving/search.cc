#include "daemon/solving/search.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/resources.h"
#include "engines/puzzle/goal.h"

namespace puzzle::daemon {
namespace {

// What an engine that promises an instant answer gets before the board goes to the queue after all.
constexpr double kInstantSeconds = 0.002;
// The most known moves that are replayed outside the queue.
constexpr size_t kInstantMoves = 4096;

bool Takes(const Engine& engine, Size size) {
  return std::cmp_less_equal(size.cells(), engine.max_cells);
}

bool Proves(const Engine& engine) { return (engine.capabilities & PUZZLE_PROVES_SHORTEST) != 0; }

// Tells a watcher of each better solution, and of the search ten times a second. Quick boards end
// before the first report, so watching costs them nothing.
class Reporter {
 public:
  Reporter(Effort& effort, const Watcher& watcher) : effort_(effort), watcher_(watcher) {}

  void Poll(int length, absl::FunctionRef<Answer()> so_far) {
    const double now = Now();
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || now < first_ || (now < reported_at_ + kPeriod && length == length_)) return;
    Progress progress{so_far(), effort_.statistics(), 0, effort_.resources().tables.List(false)};
    std::erase_if(progress.tables, [](const TableInfo& table) { return !table.progress; });
    const double seconds = progress.statistics.search_seconds - last_.search_seconds;
    if (seconds > 0)
      progress.nodes_per_second = (progress.statistics.nodes - last_.nodes) / seconds;
    reported_at_ = now;
    length_ = length;
    last_ = progress.statistics;
    watcher_(progress);
  }

 private:
  static constexpr double kPeriod = 0.1;

  Effort& effort_;
  const Watcher& watcher_;
  const double first_ = Now() + kPeriod / 4;
  std::mutex mutex_;
  double reported_at_ = 0;
  int length_ = PUZZLE_NO_BOUND;
  Statistics last_;
};

}  // namespace

Search::Search(Effort& effort, Question question)
    : effort_(effort), question_(std::move(question)) {
  const auto& [board, goal, engine, target, known, lower_bound] = question_;
  if (engine != nullptr && !Takes(*engine, board.size())) {
    throw Failure(
        kBoardTooLarge,
        fmt::format("the engine {} takes up to {} cells, and a {} board has {}; choose "
                    "auto or another engine",
                    engine->name, engine->max_cells, board.size().ToString(), board.size().cells()),
        "board");
  }

  if (!IsSolvable(board, goal)) return;
  bounds_.emplace(board, goal, target);
  bounds_->RaiseLower(lower_bound);
}

void Search::AdoptKnownMoves() {
  if (question_.known.empty()) return;
  // Offer replays only what would be an improvement, which no moves are on a solved board.
  const bool solve =
      bounds_ && (bounds_->best() ? Solves(question_.board, question_.known, question_.goal)
                                  : bounds_->Offer(std::move(question_.known), ""));
  question_.known.clear();
  if (solve) return;
  throw Failure(kInvalidMoves,
                "the known moves do not solve the board; give a whole solution, or none",
                "known_blank_moves");
}

std::optional<Answer> Search::TryInstantly() {
  if (question_.known.size() > kInstantMoves) return std::nullopt;
  AdoptKnownMoves();
  if (!IsSettled()) {
    Choose();
    if (prover_.estimate > 0) return std::nullopt;
    effort_.stopwatch().Start(Now());
    const absl::Cleanup stop = [&] { effort_.stopwatch().Stop(Now()); };
    TakeTurn(*prover_.engine, kInstantSeconds, Until::kTarget);
  }
  return IsSettled() ? std::optional(SoFar()) : std::nullopt;
}

Answer Search::Run(double seconds, const Watcher& watcher) {
  AdoptKnownMoves();
  if (IsSettled()) return SoFar();
  ends_at_ = effort_.stopwatch().Seconds() + seconds;
  Reporter reporter(effort_, watcher);
  if (watcher) {
    on_poll_ = [&] {
      reporter.Poll(bounds_->length(), [&] {
        Answer answer = SoFar();
        answer.engine = searching_;
        return answer;
      });
    };
  }
  const absl::Cleanup unwatch = [&] { on_poll_ = nullptr; };

  Choose();
  if (prover_.engine != nullptr && finder_.engine != nullptr && prover_.engine != finder_.engine) {
    Alternate();
  } else {
    TakeTurn(prover_.engine != nullptr ? *prover_.engine : *finder_.engine, kForever,
             Until::kTarget);
  }

  Answer answer = SoFar();
  if (IsSettled()) return answer;
  answer.limit = effort_.Reached();
  if (answer.limit != Limit::kNone) return answer;
  // An engine that plans by the clock may leave the last moments unused.
  const bool out_of_time = SecondsLeft() <= effort_.stopwatch().Seconds() / 4;
  answer.limit = out_of_memory_ ? Limit::kMemory : out_of_time ? Limit::kTime : Limit::kEngine;
  return answer;
}

void Search::Choose() {
  if (prover_.engine != nullptr || finder_.engine != nullptr) return;
  const Size size = question_.board.size();
  const auto problem = bounds_->canonical().position.To<puzzle_problem>();
  const EngineCall call(effort_, "", {.bounds = &*bounds_});
  std::span<const Engine* const> engines = effort_.resources().registry.engines();
  if (question_.engine != nullptr) engines = {&question_.engine, 1};
  for (const Engine* engine : engines) {
    if (!Takes(*engine, size)) continue;
    const double estimate = engine->estimate(&problem, call.host());
    const auto consider = [&](Choice& best) {
      if (best.engine != nullptr && !(estimate < best.estimate)) return;
      best = {engine, estimate >= 0 ? estimate : kForever};
    };
    if (Proves(*engine)) consider(prover_);
    if (!Proves(*engine) || (engine->capabilities & PUZZLE_IMPROVES_WITH_TIME) != 0)
      consider(finder_);
  }
  if (prover_.engine == nullptr && finder_.engine == nullptr) {
    throw Failure(kNoEngine, fmt::format("no loaded engine takes a {} board; check puzzled's "
                                         "--engine-dir and its log",
                                         size.ToString()));
  }
}

// Shares the time between the prover and the finder. Each starts from the other's bounds, and every
// turn is skipped once the target is reached.
void Search::Alternate() {
  const Engine& prover = *prover_.engine;
  const Engine& finder = *finder_.engine;
  const double total = SecondsLeft();
  const bool quick = prover_.estimate < std::min(total / 20, 0.02);
  const bool hopeless = prover_.estimate > 100 * std::min(total, 1e4);
  // A prover that is interrupted repeats work, so with time to spare it is not.
  const bool ample = !hopeless && 30 * prover_.estimate < total;
  const double slice = hopeless ? std::min(total / 40, 0.1) : std::min(total / 5, 1.0);
  const double brief = std::min(slice, 0.5);

  // 1. Make sure of an answer, unless the proof is near. A loose target may need no more.
  if (!quick) {
    TakeTurn(finder, kForever, Until::kFirstSolution);
    if (question_.target.factor > 1 || question_.target.max_length >= 0) {
      TakeTurn(finder, std::min(slice, prover_.estimate / 10), Until::kTarget);
    } else if (ample && prover_.estimate > 100 * brief) {
      TakeTurn(finder, brief, Until::kTarget);  // For a caller who will not wait for the proof.
    }
  }
  // 2. Most proofs end here. Even a hopeless one raises the bound, and estimates can be wrong.
  TakeTurn(prover, ample ? total / 2 : slice, Until::kGivingUp);
  // 3. A good solution tells the prover how far it has to go.
  TakeTurn(finder, kForever, Until::kFirstSolution);
  TakeTurn(finder, brief, Until::kTarget);
  // 4. The proof, if it fits.
  constexpr int kNarrowGap = 16;
  if (!hopeless || bounds_->length() - bounds_->lower() <= kNarrowGap) {
    TakeTurn(prover, kForever, Until::kGivingUp);
  }
  // 5. Otherwise shorten the solution, and raise the bound with whatever time that leaves.
  TakeTurn(finder, kForever, Until::kTarget);
  TakeTurn(prover, kForever, Until::kTarget);
}

void Search::TakeTurn(const Engine& engine, double seconds, Until until) {
  if (IsSettled() || effort_.Reached() != Limit::kNone || SecondsLeft() <= 0) return;
  if (until == Until::kFirstSolution && bounds_->best()) return;
  searching_ = engine.name;
  const auto problem = bounds_->canonical().position.To<puzzle_problem>(
      until == Until::kGivingUp ? PUZZLE_MAY_GIVE_UP : 0);
  EngineCall call(effort_, std::string("the engine ") + engine.name,
                  {.bounds = &*bounds_,
                   .engine = engine.name,
                   .seconds = std::min(seconds, ends_at_ - effort_.stopwatch().Seconds()),
                   .until_first_solution = until == Until::kFirstSolution,
                   .on_poll = on_poll_ ? &on_poll_ : nullptr});
  out_of_memory_ = !call.Run([&](const puzzle_host* host) { return engine.solve(&problem, host); });
}

double Search::SecondsLeft() const {
  return std::min(effort_.SecondsLeft(), ends_at_ - effort_.stopwatch().Seconds());
}

Answer Search::SoFar() const {
  if (!bounds_) return {.solvable = false};
  Answer answer{.solution = bounds_->best(), .lower_bound = bounds_->lower(), .engine = searching_};
  if (answer.solution && *answer.solution->engine != '\0') answer.engine = answer.solution->engine;
  return answer;
}

Answer SolveWithin(Effort& effort, const Question& question, const Board& board, int moves,
                   int lower_bound) {
  if (moves < 0) return {.lower_bound = std::max(lower_bound, 0)};
  effort.Poll();  // A run of searches that need no engine must still let others through.
  return Search(effort, {.board = board,
                         .goal = question.goal,
                         .engine = question.engine,
                         .target = {.max_length = moves},
                         .lower_bound = lower_bound})
      .Run();
}

void RequireProver(const Registry& registry, const Engine* engine, Size size) {
  if (engine != nullptr && !Proves(*engine)) {
    throw Failure(kInvalidField,
                  fmt::format("this needs shortest solutions, which the engine {} does not prove; "
                              "choose auto or another engine",
                              engine->name),
                  "engine");
  }
  if (std::ranges::none_of(registry.engines(), [&](const Engine* candidate) {
        return Proves(*candidate) && Takes(*candidate, size);
      })) {
    throw Failure(kNoEngine, fmt::format("no loaded engine proves shortest solutions on a {} board",
                                         size.ToString()));
  }
}

}  // namespace puzzle::daemon
