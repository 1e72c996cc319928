// puzzle hint
#include <fmt/format.h>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"
#include "client/output/drawing.h"

namespace puzzle::cli {
namespace {

// The blank's letters for the moves of --known. The daemon checks that they reach the goal.
std::string KnownMoves(const Board& board, std::string_view text, const Options& options) try {
  const Play play = ReadMoves(board, text, options.notation);
  if (play.illegal.empty()) return Letters(play.moves);
  throw InvalidMoves(fmt::format("move {} is illegal: {}", play.moves.size() + 1, play.illegal));
} catch (const InvalidMoves& error) {
  throw UsageError(fmt::format("--known: {}", error.what()));
}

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

std::string Text(const Board& board, const v1::HintResponse& hint, const Options& options) {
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
  return text + Summarize(board, hint.solution(), options);
}

std::string JsonLine(const Entry& entry, const v1::HintResponse& hint, Notation notation) {
  const Board& board = *entry.board;
  Json json;
  AddEntry(json, entry);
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
  return json.Line();
}

}  // namespace

Exit Hint(Session& session) {
  const Options& options = session.options;
  Console& console = session.console;
  Goal goal(options);
  auto request = MakeRequest<v1::HintRequest>(options, goal);
  const std::string known = ReadMoveText(options.known);
  return ForEachBoard(session, [&](const Entry& entry) {
    const Board& board = *entry.board;
    ToMessage(board, *request.mutable_board());
    request.set_known_blank_moves(KnownMoves(board, known, options));
    const v1::HintResponse hint = session.connection.Call(&Stub::Hint, request);
    if (options.form == Form::kText) {
      Draw(board, goal.Of(board), console);
      console.Write(Text(board, hint, options));
    } else if (options.form == Form::kJson) {
      console.Write(JsonLine(entry, hint, OutputNotation(options)));
    } else {
      console.Print("{}\n", MovesLine(board, hint.solution(), OutputNotation(options)));
      if (hint.solution().outcome() == v1::OUTCOME_SOLUTION) {
        console.Note(fmt::format("line {}: not proven shortest", entry.line));
      }
    }
    return hint.solution().outcome() == v1::OUTCOME_NO_SOLUTION_YET ? Exit::kFellShort
                                                                    : Exit::kDone;
  });
}

}  // namespace puzzle::cli
