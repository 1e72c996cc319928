#include "daemon/solving/search.h"

#include <absl/cleanup/cleanup.h>

#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"
#include "daemon/solving/solve_call.h"
#include "engines/puzzle/goal.h"

namespace puzzle::daemon {
namespace {

// A search whose proof is estimated to take longer does not count as quick.
constexpr double kQuickSeconds = 0.5;
// An engine that plans by the clock may leave this share of its time unused.
constexpr double kUnusedShare = 0.25;

bool Proves(const Engine& engine) { return (engine.capabilities & PUZZLE_PROVES_SHORTEST) != 0; }

bool Finds(const Engine& engine) {
  return !Proves(engine) || (engine.capabilities & PUZZLE_IMPROVES_WITH_TIME) != 0;
}

// The longest solutions found have under 2 (width + height) moves a tile.
size_t LongestSolution(Size size) {
  return std::min<size_t>(2 * size.cells() * (size.width + size.height), kMaxMoves);
}

// Names each feature that the problem has and `capabilities` lack, as words to follow "a board".
std::string MissingFeatures(const puzzle_problem& problem, uint32_t capabilities) {
  const uint32_t missing = problem.flags & ~capabilities;
  return fmt::format(
      "{}{}",
      (missing & PUZZLE_CLASSES) != 0 ? " with identical tiles or open cells in its goal" : "",
      (missing & PUZZLE_SLIDES) != 0 ? " in the metric slides" : "");
}

std::string Describe(const puzzle_problem& problem, Size size) {
  return fmt::format("a {} board{}", size.ToString(), MissingFeatures(problem, 0));
}

// Throws Failure, naming the cause, unless `engine` is null or takes the problem. `size` is that
// of the board as it was given.
void RequireTakes(const Engine* engine, const puzzle_problem& problem, Size size) {
  if (engine == nullptr || Takes(*engine, problem)) return;
  if (std::cmp_greater(size.cells(), engine->max_cells)) {
    throw Failure(kBoardTooLarge,
                  fmt::format("the engine {} takes up to {} cells, and a {} board has {}; choose "
                              "auto or another engine",
                              engine->name, engine->max_cells, size.ToString(), size.cells()),
                  "board");
  }
  throw Failure(kUnsupportedFeature,
                fmt::format("the engine {} takes no board{}; choose auto or another engine",
                            engine->name, MissingFeatures(problem, engine->capabilities)),
                "engine");
}

}  // namespace

bool Takes(const Engine& engine, const puzzle_problem& problem) {
  return problem.width * problem.height <= engine.max_cells &&
         (problem.flags & kAllFeatures & ~engine.capabilities) == 0;
}

Search::Search(RequestContext& context, Question question)
    : context_(context), question_(std::move(question)) {
  const auto& [board, conditions, target, known, lower_bound, path] = question_;
  const Goal& goal = conditions.goal;
  bounds_.emplace(board, goal, conditions.metric, target, path).RaiseLower(lower_bound);
  RequireTakes(conditions.engine, bounds_->Problem(), board.size());
  if (!IsSolvable(bounds_->canonical().position)) bounds_.reset();
  if (known.empty()) return;
  const auto yield = [&] { context_.Yield(); };
  // Offer replays only what would be an improvement, which no moves are on a solved board.
  if (bounds_ && (bounds_->best() ? Solves(board, known, goal, yield)
                                  : bounds_->Offer(std::move(question_.known), "", yield))) {
    return;
  }
  throw Failure(kInvalidMoves,
                "the known moves do not solve the board; give a whole solution, or none",
                "known_blank_moves");
}

std::optional<Answer> Search::TryInstantly() {
  if (!IsSettled()) {
    ChooseEngines();
    if (prover_.estimate > 0) return std::nullopt;
    context_.stopwatch().Start(context_.runtime().Now());
    const absl::Cleanup stop = [&] { context_.stopwatch().Stop(context_.runtime().Now()); };
    TakeTurn({Role::kProver, Until::kTarget, kInstantSeconds}, nullptr);
  }
  return IsSettled() ? std::optional(SoFar()) : std::nullopt;
}

bool ChooseInstantEngine(RequestContext& context, Question& question) {
  Search search(context, {question.board, question.conditions});
  if (!search.bounds_) return true;
  search.ChooseEngines();
  const size_t moves = LongestSolution(question.board.size());
  if (search.prover_.estimate > 0 || !context.TryAdmit(moves, search.min_memory_, true))
    return false;
  question.conditions.engine = search.prover_.engine;
  return true;
}

double Search::ExpectedSeconds() const {
  // Estimates are rough, so a search that may be quick gets the benefit of the doubt.
  if (prover_.estimate >= kQuickSeconds) return kLongSeconds;
  return std::min(prover_.estimate, kUnknownSeconds);
}

Answer Search::Run(const std::function<void()>& on_poll) {
  if (IsSettled()) return SoFar();
  ChooseEngines();
  const bool is_quick = prover_.estimate < kQuickSeconds;
  if (!context_.Admit(LongestSolution(question_.board.size()), min_memory_, is_quick)) {
    // A limit came first, and is reported below.
  } else if (prover_.engine && finder_.engine && prover_.engine != finder_.engine &&
             !question_.target.must_be_shortest) {
    for (const Turn& turn :
         PlanTurns(prover_.estimate, context_.Left().seconds, question_.target)) {
      TakeTurn(turn, on_poll);
    }
  } else {
    TakeTurn({prover_.engine ? Role::kProver : Role::kFinder, Until::kTarget}, on_poll);
  }

  Answer answer = SoFar();
  if (IsSettled()) return answer;
  answer.limit = context_.Reached();
  if (answer.limit != Limit::kNone) return answer;
  const bool out_of_time =
      context_.Left().seconds <= kUnusedShare * context_.statistics().search_seconds;
  answer.limit = out_of_memory_ ? Limit::kMemory : out_of_time ? Limit::kTime : Limit::kEngine;
  return answer;
}

void Search::ChooseEngines() {
  if (prover_.engine || finder_.engine) return;
  const puzzle_problem problem = bounds_->Problem();
  const SolveCall call(context_, *bounds_);
  std::span<const Engine> engines = context_.runtime().registry.engines();
  if (question_.conditions.engine != nullptr) engines = {question_.conditions.engine, 1};
  for (const Engine& engine : engines) {
    if (!Takes(engine, problem)) continue;
    const double estimate = engine.estimate(&problem, call.abi());
    const auto consider = [&](Choice& best) {
      if (best.engine && !(estimate < best.estimate)) return;
      best = {&engine, estimate >= 0 ? estimate : kForever};
    };
    if (Proves(engine)) consider(prover_);
    if (Finds(engine)) consider(finder_);
  }
  if (!prover_.engine && !finder_.engine) {
    throw Failure(kNoEngine, fmt::format("no loaded engine takes {}; check puzzled's "
                                         "--engine-dir and its log",
                                         Describe(problem, question_.board.size())));
  }
  for (const Engine* engine : {prover_.engine, finder_.engine}) {
    if (engine == nullptr || engine->min_memory == nullptr) continue;
    min_memory_ = std::max(min_memory_, engine->min_memory(&problem));
  }
}

void Search::TakeTurn(const Turn& turn, const std::function<void()>& on_poll) {
  const auto is_wanted = [&] {
    return turn.until != Until::kFirstSolution || bounds_->length() == PUZZLE_NO_BOUND;
  };
  if (IsSettled() || !is_wanted() || bounds_->length() - bounds_->lower() > turn.max_gap) return;
  const RequestContext::Scope scope(context_,
                                    {turn.seconds, turn.node_share * context_.Left().nodes});
  if (context_.Reached() != Limit::kNone) return;
  const Engine& engine = *(turn.role == Role::kProver ? prover_ : finder_).engine;
  searching_ = engine.name;
  SolveCall call(context_, *bounds_, [&on_poll, &is_wanted] {
    if (on_poll) on_poll();
    return is_wanted();
  });
  out_of_memory_ = !call.Solve(engine, turn.until == Until::kGivingUp ? PUZZLE_MAY_GIVE_UP : 0);
}

Answer Search::SoFar() const {
  if (!bounds_) return {.solvable = false, .metric = question_.conditions.metric};
  Answer answer{.solution = bounds_->best(),
                .lower_bound = bounds_->lower(),
                .engine = searching_,
                .metric = question_.conditions.metric};
  if (answer.solution && *answer.solution->engine != '\0') answer.engine = answer.solution->engine;
  return answer;
}

Answer SolveWithin(RequestContext& context, const Conditions& conditions, const Board& board,
                   int length, int lower_bound) {
  if (length < 0) return {.lower_bound = std::max(lower_bound, 0)};
  context.Poll();  // A run of searches that need no engine must still let others through.
  return Search(context, {board, conditions, {.max_length = length}, {}, lower_bound}).Run();
}

Distance FindDistance(RequestContext& context, const Conditions& conditions, const Board& board,
                      Distance known) {
  while (known.lower < known.upper && known.limit == Limit::kNone) {
    const Answer answer = SolveWithin(context, conditions, board, known.lower, known.lower);
    known = {answer.lower_bound, std::min(known.upper, answer.length()), answer.limit};
  }
  return known;
}

void RequireProver(const Registry& registry, const Conditions& conditions, const Board& board) {
  const Engine* engine = conditions.engine;
  const Position position = ToPosition(board, conditions.goal);
  const puzzle_problem problem = ToProblem(position, conditions.metric);
  RequireTakes(engine, problem, board.size());
  if (engine != nullptr && !Proves(*engine)) {
    throw Failure(kInvalidField,
                  fmt::format("this needs shortest solutions, which the engine {} does not prove; "
                              "choose auto or another engine",
                              engine->name),
                  "engine");
  }
  const auto is_prover = [&](const Engine& each) { return Proves(each) && Takes(each, problem); };
  if (std::ranges::none_of(registry.engines(), is_prover)) {
    throw Failure(kNoEngine, fmt::format("no loaded engine proves shortest solutions on {}",
                                         Describe(problem, board.size())));
  }
}

}  // namespace puzzle::daemon
