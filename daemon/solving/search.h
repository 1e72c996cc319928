// Solves one board. Hints, analysis, listing and generating are all made of this.
#pragma once

#include <optional>

#include "daemon/host/registry.h"
#include "daemon/host/request_context.h"
#include "daemon/solving/schedule.h"

namespace puzzle::daemon {

// What work that should be instant gets before it goes to the queue after all.
inline constexpr double kInstantSeconds = 0.002;

// What all the searches of one request have in common.
struct Conditions {
  Goal goal;
  const Engine* engine = nullptr;  // Null to have them chosen.
  Metric metric = Metric::kTiles;

  int length_step() const { return LengthStep(metric, goal); }
};

struct Question {
  Board board;  // It fits the goal.
  Conditions conditions;
  Target target;
  Moves known;          // A solution that the caller has, if not empty.
  int lower_bound = 0;  // Must be proven.
  Moves path;           // In a part of a proof, these moves have led to the board.
};

struct Answer {
  bool solvable = true;
  std::shared_ptr<const Solution> solution;  // Null without one.
  int lower_bound = 0;
  Limit limit = Limit::kNone;
  const char* engine = "";
  Metric metric = Metric::kTiles;

  // PUZZLE_NO_BOUND without a solution.
  int length() const { return solution ? solution->length : PUZZLE_NO_BOUND; }
  bool optimal() const { return length() == lower_bound; }
};

// Not thread-safe. Keeps its reference to the context.
class Search {
 public:
  // Throws Failure if the engine does not take the board, or the known moves are no solution.
  Search(RequestContext& context, Question question);
  Search(const Search&) = delete;

  // The answer, if it takes only microseconds. For a thread that must not be held up. Throws as Run
  // does.
  std::optional<Answer> TryInstantly();
  // After TryInstantly: the work that the scheduler should expect of it.
  double ExpectedSeconds() const;

  // Searches until the target is met, or a limit of the context is reached. Call it in a job of the
  // scheduler. Throws Failure if an engine fails, or none takes the board.
  Answer Run(const std::function<void()>& on_poll = nullptr);

  // SoFar also gives what is known before any search. These two may be called from `on_poll`, which
  // runs on any of the search's threads.
  Answer SoFar() const;
  const char* searching_engine() const { return searching_; }

 private:
  friend bool ChooseInstantEngine(RequestContext& context, Question& question);

  struct Choice {
    const Engine* engine = nullptr;
    double estimate = kForever;
  };

  void ChooseEngines();
  void TakeTurn(const Turn& turn, const std::function<void()>& on_poll);
  bool IsSettled() const { return !bounds_ || bounds_->Satisfied(); }

  RequestContext& context_;
  Question question_;
  std::optional<Bounds> bounds_;  // Absent for an unsolvable board.
  Choice prover_;
  Choice finder_;
  uint64_t min_memory_ = 0;
  const char* searching_ = "";
  bool out_of_memory_ = false;
};

// Whether the question needs no search, or an engine promises to answer it in microseconds. If so,
// it names that engine and sets its memory aside, so that searches may run outside a job.
bool ChooseInstantEngine(RequestContext& context, Question& question);

// Whether the engine takes boards of the problem's size, and has declared its features.
bool Takes(const Engine& engine, const puzzle_problem& problem);

// What to reserve for a board that is kept in a tree or a list, with its node's overhead.
inline uint64_t StoredBytes(Size size) { return 128 + size.cells() * sizeof(Tile); }

// Whether `board` is at most `length` from the goal, as far as the engine can tell within the
// limits: the answer has such a solution, or a lower bound above `length`, or a limit.
// `lower_bound` must be proven.
Answer SolveWithin(RequestContext& context, const Conditions& conditions, const Board& board,
                   int length, int lower_bound);

// What is proven about a board's distance from the goal.
struct Distance {
  int lower;
  int upper;                   // PUZZLE_NO_BOUND if no solution is known.
  Limit limit = Limit::kNone;  // What kept the two apart.
};

// The bounds on a board that is one move away from a board at `distance`.
inline Distance OneMoveFrom(int distance) { return {std::max(distance - 1, 0), distance + 1}; }

// Narrows the bounds until they meet, or until a limit. It asks about the least length first, and
// never has to find a solution as long as the upper bound.
Distance FindDistance(RequestContext& context, const Conditions& conditions, const Board& board,
                      Distance known);

// Throws Failure unless the engine of `conditions`, or with null some engine, proves solutions of
// `board` shortest.
void RequireProver(const Registry& registry, const Conditions& conditions, const Board& board);

}  // namespace puzzle::daemon
