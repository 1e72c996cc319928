// puzzle hint
#include <fmt/format.h>

#include "client/commands/answers.h"

namespace puzzle::cli {
namespace {

// The push that `letters` begin with, or nothing if they are empty.
std::optional<Push> FirstPush(const Board& board, std::string_view letters, Metric metric) {
  const std::vector<Push> pushes = Pushes(metric, MovesOf(board, letters.substr(0, kMaxSide)));
  return pushes.empty() ? std::nullopt : std::optional(pushes[0]);
}

Push PushOf(const Board& board, const v1::RatedMove& rated) {
  return FirstPush(board, rated.blank_move(), Metric::kSlides).value();
}

// The move in words, and as --notation writes it.
std::string Say(const Board& board, Push push, const Style& style) {
  std::string words = fmt::format("{} {}", board.TileOf(push), TileDirection(push.move));
  if (style.notation == Notation::kNumbers) return words;
  return fmt::format("{} ({})", words, style.Write(board, push.moves()));
}

std::string Text(const Record& record, const v1::HintResponse& hint, const Options& options) {
  const Board& board = *record.board;
  const Style style(record, options);
  std::string text;
  if (const auto first = FirstPush(board, hint.solution().blank_moves(), style.metric)) {
    text = fmt::format("Hint: slide {}.\n", Say(board, *first, style));
  }
  Rows rows = {{"", "slide", fmt::format("{}s left", style.unit())}};
  for (const v1::RatedMove& rated : hint.moves()) {
    const auto upper = rated.has_upper_bound() ? std::optional(rated.upper_bound()) : std::nullopt;
    const bool proven = hint.solution().outcome() == v1::OUTCOME_OPTIMAL;
    rows.push_back({"", Say(board, PushOf(board, rated), style), Bounds(rated.lower_bound(), upper),
                    !rated.best() ? ""
                    : proven      ? "best"
                                  : "best known"});
  }
  if (rows.size() > 1) text += Tabulate(rows, "<<><");
  return text + Summarize(record, hint.solution(), options);
}

void AddHint(Json& json, const Board& board, const v1::HintResponse& hint, const Style& style) {
  if (const auto first = FirstPush(board, hint.solution().blank_moves(), style.metric)) {
    const Moves moves = MovesOf(board, hint.solution().blank_moves());
    Board next = board;
    next.Slide(*first);
    json.Add("hint", style.Write(board, first->moves()))
        .Add("next_board", next.ToString())
        .Add("rest", style.Write(next, std::span(moves).subspan(first->tiles)));
  }
  json.Add("choices").writer.StartArray();
  for (const v1::RatedMove& rated : hint.moves()) {
    json.writer.StartObject();
    json.Add("move", style.Write(board, PushOf(board, rated).moves()))
        .Add("tile", rated.tile())
        .Add("lower_bound", rated.lower_bound());
    if (rated.has_upper_bound()) json.Add("upper_bound", rated.upper_bound());
    json.Add("best", rated.best()).writer.EndObject();
  }
  json.writer.EndArray();
  AddAnswer(json, board, hint.solution(), style);
}

class HintCommand : public RecordCommand {
 public:
  explicit HintCommand(Session& session)
      : RecordCommand(session, AnswerColumns({"hint", "next_board", "rest", "choices"})) {}

 private:
  void Ask(Task& task) override {
    CheckNotation(task.record, options_);
    v1::HintRequest& request = *task.queries.emplace_back().request.mutable_hint();
    SetSearch(options_, task.record, request);
    request.set_known_blank_moves(KnownMoves(task.record, known_, options_));
  }

  Exit Print(const Task& task) override {
    const Record& record = task.record;
    const v1::HintResponse& hint = task.queries[0].answer.hint();
    const v1::Outcome outcome = hint.solution().outcome();
    if (options_.form == Form::kText) {
      DrawRecord(record);
      console_.Write(Text(record, hint, options_));
    } else if (is_for_programs()) {
      Json json;
      AddRecord(json, record);
      AddHint(json, *record.board, hint, Style(record, options_));
      rows_.Write(json);
    } else {
      console_.Print("{}\n", MovesLine(*record.board, hint.solution(), Style(record, options_)));
      if (outcome == v1::OUTCOME_SOLUTION)
        console_.Note(fmt::format("line {}: not proven shortest", record.line));
    }
    if (outcome == v1::OUTCOME_UNSOLVABLE) NoteUnsolvable(record);
    return outcome == v1::OUTCOME_NO_SOLUTION_YET ? Exit::kFellShort : Exit::kDone;
  }
};

}  // namespace

Exit Hint(Session& session) { return HintCommand(session).Run(); }

}  // namespace puzzle::cli
