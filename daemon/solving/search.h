// Solves one board. Hints, analysis, listing and generating are all made of this.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/host/bounds.h"
#include "daemon/host/effort.h"
#include "daemon/host/registry.h"
#include "daemon/host/table_folder.h"
#include "engines/puzzle/board.h"

namespace puzzle::daemon {

struct Question {
  Board board;
  Board goal;                      // Of the same size.
  const Engine* engine = nullptr;  // Null to have them chosen.
  Target target;
  Moves known;          // A solution that the caller has, if not empty.
  int lower_bound = 0;  // Must be proven.
};

struct Answer {
  bool solvable = true;
  std::shared_ptr<const Solution> solution;  // Null without one.
  int lower_bound = 0;
  Limit limit = Limit::kNone;
  const char* engine = "";

  // PUZZLE_NO_BOUND without a solution.
  int length() const { return solution ? std::ssize(solution->moves) : PUZZLE_NO_BOUND; }
  bool optimal() const { return length() == lower_bound; }
};

struct Progress {
  Answer answer;  // So far. Its engine is the one that is searching.
  Statistics statistics;
  double nodes_per_second = 0;
  std::vector<TableInfo> tables;  // Those on their way.
};

// Called on the search's threads, one at a time. Must be quick, and must not throw.
using Watcher = std::function<void(const Progress&)>;

// Not thread-safe. Keeps its reference to the effort.
class Search {
 public:
  // Throws Failure if the engine does not take the board.
  Search(Effort& effort, Question question);
  Search(const Search&) = delete;

  // The answer, if it takes only microseconds. For a thread that must not be held up. Throws as Run
  // does.
  std::optional<Answer> TryInstantly();

  // Searches until the target is reached, or a limit of the effort, or `seconds` have passed. Call
  // it in a job of the scheduler. Throws Failure if the known moves are no solution, if an engine
  // fails, or if none takes the board.
  Answer Run(double seconds = kForever, const Watcher& watcher = nullptr);

 private:
  struct Choice {
    const Engine* engine = nullptr;
    double estimate = kForever;
  };

  enum class Until { kTarget, kFirstSolution, kGivingUp };

  void AdoptKnownMoves();
  void Choose();
  void Alternate();
  void TakeTurn(const Engine& engine, double seconds, Until until);
  bool IsSettled() const { return !bounds_ || bounds_->Satisfied(); }
  double SecondsLeft() const;
  Answer SoFar() const;

  Effort& effort_;
  Question question_;
  std::optional<Bounds> bounds_;  // Absent for an unsolvable board.
  Choice prover_;                 // The quickest to prove the shortest solution.
  Choice finder_;                 // The quickest to find any and improve it.
  double ends_at_ = kForever;     // On the effort's stopwatch.
  std::atomic<const char*> searching_ = "";
  std::function<void()> on_poll_;
  bool out_of_memory_ = false;
};

// Whether `board` is at most `moves` from the goal of `question`, as far as its engine can tell
// within the effort: the answer has such a solution, or a lower bound above `moves`, or a limit.
// `lower_bound` must be proven.
Answer SolveWithin(Effort& effort, const Question& question, const Board& board, int moves,
                   int lower_bound);

// Throws Failure unless `engine`, or with null some engine, proves solutions shortest on `size`.
void RequireProver(const Registry& registry, const Engine* engine, Size size);

}  // namespace puzzle::daemon
