// puzzle split and puzzle join
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "client/commands/answers.h"
#include "engines/puzzle/canonical.h"
#include "engines/puzzle/distance.h"

namespace puzzle::cli {
namespace {

// The board has a call of its own, so its task has no queries.
class SplitCommand : public RecordCommand {
 public:
  explicit SplitCommand(Session& session) : RecordCommand(session, {}) {}

 private:
  void Read(Source& source, Notes& notes, const TakeRecord& take) override {
    Record record = ReadOneRecord(source, reading_, notes, "the board to split");
    record.id.clear();  // Nothing but the parts may be printed.
    take(std::move(record));
  }

  void Ask(Task& /*task*/) override {}

  Exit Print(const Task& task) override {
    Record record = task.record;
    v1::SplitRequest request;
    SetSearch(options_, record, request);
    request.set_known_blank_moves(KnownMoves(record, known_, options_));
    request.set_parts(options_.count);
    const v1::SplitResponse split = session_.connection.Call(&Stub::Split, request);
    const v1::SolveResponse& solution = split.solution();
    if (split.parts().empty()) {
      console_.Note(
          fmt::format("there is no solution to prove yet: {}", Describe(solution.limit())));
      return Exit::kFellShort;
    }
    record.id_is_number = true;
    for (const auto& [index, part] : std::views::enumerate(split.parts())) {
      record.id = std::to_string(record.line = index + 1);
      record.part = FromMessage(part);
      Json json;
      AddRecord(json, record);
      rows_.Write(json.Add("notation", "blank").Add("moves", solution.blank_moves()));
    }
    console_.Note(HasSolution(solution)
                      ? fmt::format("{} for any solution shorter than {}{}",
                                    Count(split.parts_size(), "part"),
                                    Style(record, options_).Count(SolutionLength(solution)),
                                    solution.outcome() == v1::OUTCOME_OPTIMAL
                                        ? ", though it is already proven that there is none"
                                        : "")
                      : "the board is unsolvable");
    return Exit::kDone;
  }
};

// Calls `take` with each record of a file, with its goal and its metric filled in.
void ReadFile(const std::string& file, const TakeRecord& take) {
  if (!NamesFile(file)) throw UsageError(Quote(file) + " is not a file");
  Source source(file);
  Notes ignored;
  ReadRecords(source, {}, ignored, [&](Record record) {
    FillInDefaults(record, StandardGoal::kLast);
    try {
      if (record.board) GoalOf(record).CheckFit(*record.board);
    } catch (const InvalidBoard& invalid) {
      record = Fault(record.line, invalid.what());
    }
    take(std::move(record));
  });
}

// Gathers what the answers to one split prove together.
class Proof {
 public:
  // Throws UsageError unless the file holds all the parts of one split.
  Proof(const std::string& file, const Options& options) : options_(options) {
    ReadFile(file, [&](Record record) {
      if (!record.board || !record.part || record.part_lower_bound) {
        throw UsageError(
            fmt::format("{}, line {}: this is no part; give what `puzzle split` "
                        "printed first, and then the answers",
                        Quote(file), record.line));
      }
      if (!whole_.board) whole_ = record;
      if (!IsAboutTheWhole(record)) throw UsageError(Quote(file) + " has parts of several boards");
      parts_.try_emplace(*record.part, record.id.empty() ? std::to_string(record.line) : record.id,
                         record.line);
      TakeSolution(record);
    });
    const auto parts = parts_ | std::views::keys | std::ranges::to<std::vector>();
    if (parts.empty()) throw UsageError(Quote(file) + " holds no parts");
    if (!AreComplete(parts, *whole_.board, GoalOf(whole_), *whole_.metric)) {
      throw UsageError(Quote(file) + " lacks some parts; give all that `puzzle split` printed");
    }
  }

  // Returns false if the record is no answer to any of the parts.
  bool Add(Record& answer) {
    if (!IsAboutTheWhole(answer) || !answer.part || !answer.part_lower_bound) return false;
    const auto found = parts_.find(*answer.part);
    if (found == parts_.end()) return false;
    found->second.lower_bound = std::max(found->second.lower_bound, answer.part_lower_bound);
    TakeSolution(answer);
    return true;
  }

  // Returns the ids of the parts that have no answer or may still hold a shorter solution, in
  // order.
  std::vector<std::string> Missing() const {
    std::multimap<uint64_t, std::string> by_line;
    for (const State& state : parts_ | std::views::values) {
      if (state.lower_bound < (best_ ? BestLength() : 0))
        by_line.emplace(state.line, Printable(state.id));
    }
    return by_line | std::views::values | std::ranges::to<std::vector>();
  }

  size_t part_count() const { return parts_.size(); }

  // Returns the whole board, with the answer that `puzzle solve` could have had for it.
  Task Result() const {
    Task task{whole_};
    task.record.line = 1;
    task.record.id.clear();
    task.record.part.reset();
    v1::SolveResponse& response = *task.queries.emplace_back().answer.mutable_response();
    response.set_metric(puzzle::ToMessage(*whole_.metric));
    const Goal goal = GoalOf(whole_);
    if (!IsSolvable(*whole_.board, goal)) {
      response.set_outcome(v1::OUTCOME_UNSOLVABLE);
      return task;
    }
    if (!best_) throw UsageError("the parts lack their solution; give them as they were printed");
    // The first shortest solution is in one of the parts, so the least of their bounds holds.
    int lower = BestLength();
    for (const State& state : parts_ | std::views::values) {
      lower = std::min(lower, state.lower_bound.value_or(0));
    }
    // Only the parts may call the solution shortest, even where the bound without tables could.
    lower = std::max(lower, std::min(LowerBound(ToPosition(*whole_.board, goal), *whole_.metric),
                                     BestLength() - LengthStep(*whole_.metric, goal)));
    response.set_outcome(Missing().empty() ? v1::OUTCOME_OPTIMAL : v1::OUTCOME_SOLUTION);
    response.set_blank_moves(Letters(*best_));
    response.set_length(BestLength());
    response.set_lower_bound(lower);
    return task;
  }

 private:
  struct State {
    std::string id;
    uint64_t line;
    std::optional<int> lower_bound;  // It has none until it is answered.
  };

  bool IsAboutTheWhole(const Record& record) const {
    return record.board == whole_.board && record.goal == whole_.goal &&
           record.metric == whole_.metric;
  }

  int BestLength() const { return Length(*whole_.metric, *best_); }

  // KnownMoves replays the moves, so a solution is never taken on trust.
  void TakeSolution(Record& record) {
    const Moves moves = ParseLetters(KnownMoves(record, std::nullopt, options_));
    if (moves.empty() && !GoalOf(whole_).IsReached(*whole_.board)) return;
    if (!best_ || Length(*whole_.metric, moves) < BestLength()) best_ = moves;
  }

  const Options& options_;
  Record whole_;
  std::map<Part, State> parts_;
  std::optional<Moves> best_;
};

}  // namespace

Exit Split(Session& session) { return SplitCommand(session).Run(); }

Exit Join(Session& session) {
  const Options& options = session.options;
  Proof proof(options.input, options);
  uint64_t ignored = 0;
  for (const std::string& file : options.answer_files) {
    ReadFile(file, [&](Record answer) { ignored += !proof.Add(answer); });
  }
  const Task result = proof.Result();
  PrintSolved(session, result);
  if (ignored > 0) {
    session.console.Note(fmt::format(
        "ignored {}: only whole lines of `puzzle solve --print json` about these parts count",
        Count(ignored, "record")));
  }
  const std::vector<std::string> missing = proof.Missing();
  if (missing.empty() || !HasSolution(result.queries[0].answer.response())) return Exit::kDone;
  session.console.Note(fmt::format("missing or unfinished, {} of {}: {}", Grouped(missing.size()),
                                   Count(proof.part_count(), "part"), fmt::join(missing, " ")));
  return Exit::kFellShort;
}

}  // namespace puzzle::cli
