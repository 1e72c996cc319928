// puzzle solve
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "client/commands/answers.h"
#include "client/output/drawing.h"

namespace puzzle::cli {
namespace {

// A daemon that knows no parts has searched the whole board, so its bound holds for any part.
uint32_t PartLowerBound(const v1::SolveResponse& response) {
  return std::max(response.part_lower_bound(), response.lower_bound());
}

class SolveCommand : public RecordCommand {
 public:
  explicit SolveCommand(Session& session) : RecordCommand(session, AnswerColumns({})) {}

 private:
  void Read(Source& source, Notes& notes, const TakeRecord& take) override {
    if (options_.svg_file.empty()) return RecordCommand::Read(source, notes, take);
    take(ReadOneRecord(source, reading_, notes, "the board for --svg"));
  }

  void Ask(Task& task) override {
    CheckNotation(task.record, options_);
    v1::SolveBatchRequest& message = task.queries.emplace_back().request;
    message.set_watch(true);
    v1::SolveRequest& request = *message.mutable_request();
    SetSearch(options_, task.record, request);
    request.set_known_blank_moves(KnownMoves(task.record, known_, options_));
    if (options_.first) request.mutable_target()->set_first_solution(true);
    if (options_.factor) request.mutable_target()->set_factor(*options_.factor);
    if (options_.max_length) request.mutable_target()->set_max_length(*options_.max_length);
    if (!task.record.part) return;
    puzzle::ToMessage(*task.record.part, *request.mutable_part());
    if (!options_.seconds) request.mutable_limits()->set_seconds(INFINITY);
  }

  Exit Print(const Task& task) override {
    const Record& record = task.record;
    const v1::SolveResponse& response = task.queries[0].answer.response();
    const Style style(record, options_);
    if (options_.form == Form::kText) {
      PrintText(record, response, task.queries[0].request.request().known_blank_moves());
    } else if (is_for_programs()) {
      Json json;
      AddRecord(json, record);
      AddAnswer(json, *record.board, response, style);
      if (record.part) json.Add("part_lower_bound", PartLowerBound(response));
      rows_.Write(json);
    } else {
      console_.Write(options_.form == Form::kLength ? LengthOf(response)
                                                    : MovesLine(*record.board, response, style));
      console_.Write("\n");
    }
    if (!options_.svg_file.empty()) WriteSvg(record, response);
    if (response.outcome() == v1::OUTCOME_UNSOLVABLE) NoteUnsolvable(record);
    unproven_ += response.outcome() == v1::OUTCOME_SOLUTION;
    return FellShort(record, response) ? Exit::kFellShort : Exit::kDone;
  }

  void Finish() override {
    if (options_.form == Form::kMoves && unproven_ > 0) {
      console_.Note(fmt::format("{} not proven shortest", Count(unproven_, "solution")));
    }
  }

  void PrintText(const Record& record, const v1::SolveResponse& response, std::string_view known) {
    const Style style(record, options_);
    const Board& board = *record.board;
    DrawRecord(record);
    console_.Write(Summarize(record, response, options_));
    if (record.part) {
      console_.Print("This part of the proof is {}. `puzzle join` needs it with --print json.\n",
                     response.limit() == v1::LIMIT_UNSPECIFIED ? "finished" : "unfinished");
    }
    if (!known.empty())
      console_.Print("The known solution has {}.\n",
                     style.Count(Length(style.metric, ParseLetters(known))));
    if (response.blank_moves().empty() || !(options_.steps || options_.play)) return;
    const Goal goal = GoalOf(record);
    const auto moves = Pushes(style.metric, MovesOf(board, response.blank_moves()));
    if (options_.steps) DrawSteps(board, moves, goal, console_);
    if (options_.play) PlayBack(board, moves, goal, options_.speed, console_);
  }

  void WriteSvg(const Record& record, const v1::SolveResponse& response) {
    const std::string& file = options_.svg_file;
    if (!HasSolution(response))
      return console_.Note("there is no solution to write to " + Quote(file));
    const std::string caption =
        Style(record, options_).Count(SolutionLength(response)) +
        (response.outcome() == v1::OUTCOME_OPTIMAL ? ", proven shortest" : "");
    const auto moves = Pushes(*record.metric, MovesOf(*record.board, response.blank_moves()));
    const std::string svg =
        AnimateSvg(*record.board, moves, GoalOf(record), options_.speed, caption);
    if (!(std::ofstream(file) << svg << std::flush)) {
      throw std::runtime_error(
          fmt::format("cannot write {}: {}", Quote(file), std::strerror(errno)));
    }
  }

  bool FellShort(const Record& record, const v1::SolveResponse& response) const {
    if (response.limit() == v1::LIMIT_UNSPECIFIED) return false;
    return !HasSolution(response) || options_.form == Form::kLength || options_.factor ||
           options_.max_length || record.part;
  }

  uint64_t unproven_ = 0;
};

}  // namespace

void PrintSolved(Session& session, const Task& task) { SolveCommand(session).RunOn(task); }

Exit Solve(Session& session) {
  const Options& options = session.options;
  if (options.play && !session.console.is_terminal()) {
    throw UsageError("--play needs a terminal; use --steps or --svg");
  }
  if (std::error_code absent;
      std::filesystem::equivalent(options.input, options.svg_file, absent)) {
    throw UsageError("--svg would overwrite the input; name another file");
  }
  return options.all ? ListSolutions(session) : SolveCommand(session).Run();
}

}  // namespace puzzle::cli
