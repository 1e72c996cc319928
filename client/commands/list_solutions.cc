// puzzle solve --all
#include "client/commands/answers.h"

namespace puzzle::cli {
namespace {

using Summary = v1::ListSolutionsResponse::Summary;

std::string Tally(const Summary& summary, const Style& style) {
  const std::string count = fmt::format("{} of {}", Count(summary.count(), "shortest solution"),
                                        style.Count(SolutionLength(summary.shortest())));
  if (summary.complete()) return count + ", and there are no others";
  return fmt::format("{}; there may be more ({})", count,
                     summary.limit() == v1::LIMIT_UNSPECIFIED ? "raise --max-solutions"
                                                              : Describe(summary.limit()));
}

// A list has a call of its own, so its tasks have no queries. It is printed as it arrives.
class ListCommand : public RecordCommand {
 public:
  explicit ListCommand(Session& session)
      : RecordCommand(session, AnswerColumns({"count", "complete", "solutions"})) {}

 private:
  void Ask(Task& task) override {
    if (task.record.part) throw UsageError("--all takes no part of a proof; give the whole board");
    CheckNotation(task.record, options_);
  }

  Exit Print(const Task& task) override {
    const Record& record = task.record;
    const Board& board = *record.board;
    const Style style(record, options_);
    v1::ListSolutionsRequest request;
    SetSearch(options_, record, request);
    request.set_max_solutions(options_.max_solutions);
    Json json;
    AddRecord(json, record);
    json.Add("solutions").writer.StartArray();
    bool must_draw = options_.form == Form::kText;  // But only once the daemon accepts the board.
    std::optional<std::string> last;  // A repeated call lists the same ones again, in order.
    Summary summary;
    session_.connection.Call(
        &Stub::ListSolutions, request, [&](const auto& reply, bool /*is_first*/) {
          if (Interrupted()) DieBy(Interruption());
          if (std::exchange(must_draw, false)) DrawRecord(record);
          if (reply.has_summary()) return (summary = reply.summary()).limit() != v1::LIMIT_SHUTDOWN;
          if (last >= reply.blank_moves()) return true;
          const Moves moves = MovesOf(board, last.emplace(reply.blank_moves()));
          if (is_for_programs()) {
            AddMoves(json, board, moves, style);
            rows_.WritePart(json);
          } else {
            console_.Print("{}\n", style.Write(board, moves));
          }
          console_.Flush();
          return true;
        });
    json.writer.EndArray();
    const Exit status = EndList(record, summary, json);
    console_.Flush();
    return status;
  }

  Exit EndList(const Record& record, const Summary& summary, Json& json) {
    const Style style(record, options_);
    v1::SolveResponse shortest = summary.shortest();
    CheckMetric(style.metric, shortest.metric());
    const bool unsolvable = shortest.outcome() == v1::OUTCOME_UNSOLVABLE;
    const bool listed = shortest.outcome() == v1::OUTCOME_OPTIMAL;
    if (unsolvable) NoteUnsolvable(record);
    if (is_for_programs()) {
      json.Add("count", summary.count()).Add("complete", summary.complete());
      if (listed) shortest.set_limit(summary.limit());
      AddAnswer(json, *record.board, shortest, style);
      rows_.Write(json);
    } else if (options_.form == Form::kText) {
      console_.Write(listed ? Tally(summary, style) + ".\n" + GoalLine(record)
                            : Summarize(record, shortest, options_));
    } else if (listed) {
      console_.Note(fmt::format("line {}: {}", record.line, Tally(summary, style)));
    } else {
      console_.Write(unsolvable ? "unsolvable\n" : "unknown\n");
    }
    const bool finished = summary.limit() == v1::LIMIT_UNSPECIFIED && (listed || unsolvable);
    return finished ? Exit::kDone : Exit::kFellShort;
  }
};

}  // namespace

Exit ListSolutions(Session& session) { return ListCommand(session).Run(); }

}  // namespace puzzle::cli
