// puzzle solve --all
#include <fmt/format.h>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"
#include "client/output/drawing.h"

namespace puzzle::cli {
namespace {

using Summary = v1::ListSolutionsResponse::Summary;

std::string Tally(const Summary& summary) {
  const std::string count = fmt::format("{} of {}", Count(summary.count(), "shortest solution"),
                                        Count(summary.shortest().blank_moves().size(), "move"));
  if (summary.complete()) return count + ", and there are no others";
  return fmt::format("{}; there may be more ({})", count,
                     summary.limit() == v1::LIMIT_UNSPECIFIED ? "raise --max-solutions"
                                                              : Describe(summary.limit()));
}

// Prints one board's solutions as they come.
class List {
 public:
  List(Session& session, const Entry& entry, Goal& goal)
      : options_(session.options), console_(session.console), entry_(entry), goal_(goal) {}

  Exit status() const { return status_; }

  void Add(const v1::ListSolutionsResponse& response) {
    if (messages_++ == 0) Start();
    if (response.has_summary()) {
      End(response.summary());
    } else {
      AddSolution(MovesOf(*entry_.board, response.blank_moves()));
    }
    console_.Flush();
  }

 private:
  void Start() {
    if (options_.form == Form::kText) Draw(*entry_.board, goal_.Of(*entry_.board), console_);
    AddEntry(json_, entry_);
    json_.Add("solutions").writer.StartArray();
  }

  void AddSolution(const Moves& moves) {
    const Notation notation = OutputNotation(options_);
    if (options_.form == Form::kJson) {
      AddMoves(json_, *entry_.board, moves, notation);
      console_.Write(json_.Take());
    } else {
      console_.Print("{}\n", WriteMoves(*entry_.board, moves, notation));
    }
  }

  void End(const Summary& summary) {
    const Board& board = *entry_.board;
    const v1::SolveResponse& shortest = summary.shortest();
    const bool unsolvable = shortest.outcome() == v1::OUTCOME_UNSOLVABLE;
    const bool listed = shortest.outcome() == v1::OUTCOME_OPTIMAL;
    if (summary.limit() != v1::LIMIT_UNSPECIFIED || !(listed || unsolvable)) {
      status_ = Exit::kFellShort;
    }
    if (options_.form == Form::kJson) {
      json_.writer.EndArray();
      json_.Add("count", summary.count()).Add("complete", summary.complete());
      v1::SolveResponse answer = shortest;
      if (listed) answer.set_limit(summary.limit());
      AddAnswer(json_, board, answer, OutputNotation(options_));
      console_.Write(json_.Line());
    } else if (options_.form == Form::kText) {
      console_.Write(listed ? Tally(summary) + ".\n" : Summarize(board, shortest, options_));
    } else if (listed) {
      console_.Note(fmt::format("line {}: {}", entry_.line, Tally(summary)));
    } else {
      console_.Write(unsolvable ? "unsolvable\n" : "unknown\n");
    }
  }

  const Options& options_;
  Console& console_;
  const Entry& entry_;
  Goal& goal_;
  Json json_;
  uint64_t messages_ = 0;
  Exit status_ = Exit::kDone;
};

}  // namespace

Exit ListSolutions(Session& session) {
  Goal goal(session.options);
  auto request = MakeRequest<v1::ListSolutionsRequest>(session.options, goal);
  request.set_max_solutions(session.options.max_solutions);
  return ForEachBoard(session, [&](const Entry& entry) {
    ToMessage(*entry.board, *request.mutable_board());
    List list(session, entry, goal);
    session.connection.Call(&Stub::ListSolutions, request,
                            [&](const auto& response) { list.Add(response); });
    return list.status();
  });
}

}  // namespace puzzle::cli
