// puzzle hint
#include <fmt/format.h>

#include "client/commands/answers.h"

namespace puzzle::cli {
namespace {

Move MoveOf(const Board& board, const v1::RatedMove& rated) {
  return MovesOf(board, rated.blank_move()).at(0);
}

// The move as --notation writes it, in words.
std::string Say(const Board& board, Move move, Notation notation) {
  std::string words =
      fmt::format("{} {}", WriteMoves(board, {&move, 1}, Notation::kNumbers), TileDirection(move));
  if (notation == Notation::kNumbers) return words;
  return fmt::format("{} ({})", words, WriteMoves(board, {&move, 1}, notation));
}

std::string Text(const Record& record, const v1::HintResponse& hint, const Options& options) {
  const Board& board = *record.board;
  const Notation notation = OutputNotation(options);
  std::string text;
  if (const Moves moves = MovesOf(board, hint.solution().blank_moves()); !moves.empty()) {
    text = fmt::format("Hint: slide {}.\n", Say(board, moves[0], notation));
  }
  Rows rows = {{"", "slide", "moves left"}};
  for (const v1::RatedMove& rated : hint.moves()) {
    const auto upper = rated.has_upper_bound() ? std::optional(rated.upper_bound()) : std::nullopt;
    const bool proven = hint.solution().outcome() == v1::OUTCOME_OPTIMAL;
    rows.push_back({"", Say(board, MoveOf(board, rated), notation),
                    Bounds(rated.lower_bound(), upper),
                    !rated.best() ? ""
                    : proven      ? "best"
                                  : "best known"});
  }
  if (rows.size() > 1) text += Tabulate(rows, "<<><");
  return text + Summarize(record, hint.solution(), options);
}

void AddHint(Json& json, const Board& board, const v1::HintResponse& hint, Notation notation) {
  if (const Moves moves = MovesOf(board, hint.solution().blank_moves()); !moves.empty()) {
    Board next = board;
    next.Slide(moves[0]);
    json.Add("hint", WriteMoves(board, {moves.data(), 1}, notation))
        .Add("next_board", next.ToString())
        .Add("rest", WriteMoves(next, std::span(moves).subspan(1), notation));
  }
  json.Add("choices").writer.StartArray();
  for (const v1::RatedMove& rated : hint.moves()) {
    const Move move = MoveOf(board, rated);
    json.writer.StartObject();
    json.Add("move", WriteMoves(board, {&move, 1}, notation))
        .Add("tile", rated.tile())
        .Add("lower_bound", rated.lower_bound());
    if (rated.has_upper_bound()) json.Add("upper_bound", rated.upper_bound());
    json.Add("best", rated.best()).writer.EndObject();
  }
  json.writer.EndArray();
  AddAnswer(json, board, hint.solution(), notation);
}

class HintCommand : public RecordCommand {
 public:
  explicit HintCommand(Session& session)
      : RecordCommand(session, AnswerColumns({"hint", "next_board", "rest", "choices"})) {
    if (options_.known) known_ = ReadMoveText(*options_.known);
  }

 private:
  void Ask(Task& task) override {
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
      AddHint(json, *record.board, hint, OutputNotation(options_));
      rows_.Write(json);
    } else {
      console_.Print("{}\n", MovesLine(*record.board, hint.solution(), OutputNotation(options_)));
      if (outcome == v1::OUTCOME_SOLUTION)
        console_.Note(fmt::format("line {}: not proven shortest", record.line));
    }
    if (outcome == v1::OUTCOME_UNSOLVABLE) NoteUnsolvable(record);
    return outcome == v1::OUTCOME_NO_SOLUTION_YET ? Exit::kFellShort : Exit::kDone;
  }

  std::optional<std::string> known_;
};

}  // namespace

Exit Hint(Session& session) { return HintCommand(session).Run(); }

}  // namespace puzzle::cli
