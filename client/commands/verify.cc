// puzzle verify
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"
#include "client/output/drawing.h"

namespace puzzle::cli {
namespace {

constexpr size_t kMostMistakesShown = 50;

// The daemon's verdict on `text`, which reads as `play`. A text that is too long for one message is
// sent as the letters of its legal moves, which always fit, and `play` supplies the rest.
v1::VerifyResponse Ask(Session& session, const Board& board, const Goal& goal,
                       const std::string& text, const Play& play) {
  constexpr std::array kNotations = {v1::NOTATION_NUMBERS, v1::NOTATION_BLANK, v1::NOTATION_TILE};
  const bool shortened = text.size() > kMaxMoves;
  auto request = MakeRequest<v1::VerifyRequest>(session.options, goal);
  ToMessage(board, *request.mutable_board());
  request.set_moves(shortened ? Letters(play.moves) : text);
  request.set_notation(kNotations[static_cast<int>(shortened ? Notation::kBlank : play.notation)]);
  request.set_skip_analysis(session.options.skip_analysis || !play.illegal.empty());
  v1::VerifyResponse reply = session.connection.Call(&Stub::Verify, request);
  if (!shortened) return reply;
  reply.set_solves_in_other_notation(false);
  if (!play.illegal.empty()) {
    reply.set_solved(false);
    reply.set_first_illegal_move(play.moves.size() + 1);
    reply.set_illegal_reason(play.illegal);
  }
  return reply;
}

std::string Range(uint32_t least, uint32_t most) {
  return least == most ? Count(least, "move")
                       : fmt::format("{} to {} moves", Grouped(least), Grouped(most));
}

std::string Describe(const v1::Analysis& analysis) {
  std::string text =
      fmt::format("The shortest solution has {}.\n",
                  analysis.has_upper_bound() ? Range(analysis.lower_bound(), analysis.upper_bound())
                                             : "at least " + Count(analysis.lower_bound(), "move"));
  if (analysis.max_excess() == 0) return text + "No move was wasted.\n";
  text += fmt::format("Wasted: {}.\n", Range(analysis.min_excess(), analysis.max_excess()));
  const size_t mistakes = analysis.mistakes().size();
  if (mistakes > 0) {
    const std::span shown(analysis.mistakes().data(), std::min(mistakes, kMostMistakesShown));
    text += fmt::format("Moves that led away from the goal, and cost two each: {}{}.\n",
                        fmt::join(shown, ", "), shown.size() < mistakes ? " and more" : "");
  }
  if (analysis.unjudged_moves() > 0) {
    text += fmt::format("{} could not be judged ({}).\n", Count(analysis.unjudged_moves(), "move"),
                        cli::Describe(analysis.limit()));
  }
  return text;
}

void PrintText(const Board& board, const v1::VerifyResponse& reply, Notation notation, Goal& goal,
               Console& console) {
  const std::string count = fmt::format(
      "{} ({}){}", Count(reply.length(), "move"), Count(reply.slides(), "whole slide"),
      std::array{"", ", as the blank goes", ", as the tiles go"}[static_cast<int>(notation)]);
  if (reply.solved()) {
    console.Print("Solved in {}.\n", count);
  } else if (reply.first_illegal_move() > 0) {
    console.Print("Move {} is illegal: {}.\nBefore it, after {}:\n", reply.first_illegal_move(),
                  Printable(reply.illegal_reason()), count);
  } else {
    console.Print("Legal, but not solved after {}:\n", count);
  }
  if (!reply.solved()) Draw(FromMessage(reply.reached()), goal.Of(board), console);
  if (reply.solves_in_other_notation()) {
    console.Print("The same letters do solve it with --notation {}.\n",
                  Name(notation == Notation::kBlank ? Notation::kTile : Notation::kBlank));
  }
  if (!reply.solvable()) console.Write(ExplainUnsolvable(board));
  if (reply.has_analysis()) console.Write(Describe(reply.analysis()));
}

std::string JsonLine(const Entry& entry, const v1::VerifyResponse& reply, Notation notation) {
  Json json;
  AddEntry(json, entry);
  json.Add("notation", Name(notation)).Add("legal", reply.first_illegal_move() == 0);
  if (reply.first_illegal_move() > 0) {
    json.Add("first_illegal_move", reply.first_illegal_move())
        .Add("reason", reply.illegal_reason());
  }
  json.Add("solved", reply.solved())
      .Add("solvable", reply.solvable())
      .Add("solves_in_other_notation", reply.solves_in_other_notation())
      .Add("reached", FromMessage(reply.reached()).ToString())
      .Add("length", reply.length())
      .Add("slides", reply.slides());
  if (!reply.has_analysis()) return json.Line();
  const v1::Analysis& analysis = reply.analysis();
  json.Add("lower_bound", analysis.lower_bound());
  if (analysis.has_upper_bound()) json.Add("upper_bound", analysis.upper_bound());
  json.Add("min_excess", analysis.min_excess())
      .Add("max_excess", analysis.max_excess())
      .Add("mistakes", analysis.mistakes())
      .Add("unjudged_moves", analysis.unjudged_moves());
  if (analysis.limit() != v1::LIMIT_UNSPECIFIED) json.Add("limit", Name(analysis.limit()));
  return json.Line();
}

}  // namespace

Exit Verify(Session& session) try {
  const Options& options = session.options;
  Goal goal(options);
  const Entry entry = ReadOneBoard(options.input, options.size, "the board");
  const std::string text = ReadMoveText(options.moves);
  // The daemon reads the moves too, but bytes that are not UTF-8 could not be sent to it.
  const Play play = ReadMoves(*entry.board, text, options.notation);
  const v1::VerifyResponse reply = Ask(session, *entry.board, goal, text, play);
  if (options.form == Form::kJson) {
    session.console.Write(JsonLine(entry, reply, play.notation));
  } else {
    PrintText(*entry.board, reply, play.notation, goal, session.console);
  }
  return reply.solved() ? Exit::kDone : Exit::kFellShort;
} catch (const InvalidMoves& error) {
  throw UsageError(error.what());
}

}  // namespace puzzle::cli
