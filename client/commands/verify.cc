// puzzle verify
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "client/commands/answers.h"
#include "client/output/drawing.h"

namespace puzzle::cli {
namespace {

constexpr size_t kMostMistakesShown = 50;

constexpr std::array kNotations = {v1::NOTATION_NUMBERS, v1::NOTATION_BLANK, v1::NOTATION_TILE};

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

void PrintText(const Record& record, const v1::VerifyResponse& reply, Console& console) {
  const Board& board = *record.board;
  const Notation notation = *record.notation;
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
  if (!reply.solved())
    Draw(FromMessage(reply.reached()), BoardOf(*record.goal, board.size()), console);
  if (reply.solves_in_other_notation()) {
    console.Print("The same letters do solve it with --notation {}.\n",
                  Name(notation == Notation::kBlank ? Notation::kTile : Notation::kBlank));
  }
  if (!reply.solvable()) console.Write(ExplainUnsolvable(board));
  if (reply.has_analysis()) console.Write(Describe(reply.analysis()));
  console.Write(GoalLine(record));
}

void AddVerdict(Json& json, const Record& record, const v1::VerifyResponse& reply) {
  json.Add("moves", *record.moves)
      .Add("notation", Name(*record.notation))
      .Add("legal", reply.first_illegal_move() == 0);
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
  if (!reply.has_analysis()) return;
  const v1::Analysis& analysis = reply.analysis();
  json.Add("lower_bound", analysis.lower_bound());
  if (analysis.has_upper_bound()) json.Add("upper_bound", analysis.upper_bound());
  json.Add("min_excess", analysis.min_excess())
      .Add("max_excess", analysis.max_excess())
      .Add("mistakes", analysis.mistakes())
      .Add("unjudged_moves", analysis.unjudged_moves());
  if (analysis.limit() != v1::LIMIT_UNSPECIFIED) json.Add("limit", Name(analysis.limit()));
}

class VerifyCommand : public RecordCommand {
 public:
  explicit VerifyCommand(Session& session)
      : RecordCommand(session, {"moves", "notation", "solved", "legal", "first_illegal_move",
                                "reason", "solvable", "solves_in_other_notation", "reached",
                                "length", "slides", "lower_bound", "upper_bound", "min_excess",
                                "max_excess", "mistakes", "unjudged_moves", "limit"}) {}

 private:
  // Moves that are given apart, or on standard input, are for one board alone.
  void Read(Source& source, Notes& notes, const TakeRecord& take) override {
    std::optional<Record> only;
    if (options_.moves) {
      only = ReadOneRecord(source, options_.reading, notes, "the board");
    } else {
      bool is_first = options_.input != "-";
      RecordCommand::Read(source, notes, [&](Record record) {
        if (only) take(*std::exchange(only, std::nullopt));
        const bool may_be_alone = std::exchange(is_first, false) && record.board && !record.moves;
        may_be_alone ? void(only = std::move(record)) : take(std::move(record));
      });
    }
    if (!only) return;
    only->moves = ReadMoveText(options_.moves.value_or("-"));
    if (!options_.moves && only->moves->empty() && NamesFile(options_.input)) only->moves.reset();
    only->notation.reset();
    take(std::move(*only));
  }

  // The daemon reads the moves again. A text that is too long for one message is sent as the
  // letters of its moves, which always fit.
  void Ask(Task& task) override {
    Record& record = task.record;
    const Board* goal = std::get_if<Board>(&*record.goal);
    const bool is_comparable = goal == nullptr || goal->size() == record.board->size();
    if (!record.moves && is_comparable &&
        IsSolvable(*record.board, BoardOf(*record.goal, record.board->size()))) {
      throw UsageError(R"(the record has no field "moves")");
    }
    const std::string& text = record.moves ? *record.moves : record.moves.emplace();
    const Play play = PlayMoves(record, text, options_.notation);
    record.notation = play.notation;
    const bool is_shortened = text.size() > kMaxMoves;
    v1::VerifyRequest& request = *task.queries.emplace_back().request.mutable_verify();
    SetSearch(options_, record, request);
    request.set_moves(is_shortened ? Letters(play.moves) : text);
    request.set_notation(
        kNotations[static_cast<int>(is_shortened ? Notation::kBlank : play.notation)]);
    request.set_skip_analysis(options_.skip_analysis || !play.illegal.empty());
  }

  Exit Print(const Task& task) override {
    const Record& record = task.record;
    const bool is_shortened = record.moves->size() > kMaxMoves;
    const v1::VerifyResponse& answer = task.queries[0].answer.verify();
    const std::optional<v1::VerifyResponse> whole =
        is_shortened ? std::optional(Complete(record, answer)) : std::nullopt;
    const v1::VerifyResponse& reply = whole ? *whole : answer;
    if (is_for_programs()) {
      Json json;
      AddRecord(json, record);
      AddVerdict(json, record, reply);
      rows_.Write(json);
    } else {
      PrintText(record, reply, console_);
    }
    if (!reply.solvable()) NoteUnsolvable(record);
    solved_ += reply.solved();
    return reply.solved() ? Exit::kDone : Exit::kFellShort;
  }

  // The verdict on the record's whole text, from that on its legal moves.
  static v1::VerifyResponse Complete(const Record& record, v1::VerifyResponse reply) {
    const Play play = PlayMoves(record, *record.moves, record.notation);
    reply.set_solves_in_other_notation(false);
    if (play.illegal.empty()) return reply;
    reply.set_solved(false);
    reply.set_first_illegal_move(play.moves.size() + 1);
    reply.set_illegal_reason(play.illegal);
    return reply;
  }

  void AddToFault(Json& json) override { json.Add("solved", false); }

  void Finish() override {
    if (options_.form != Form::kText || records_ < 2) return;
    console_.Print("\nSolved: {} of {}.\n", Grouped(solved_), Count(records_, "record"));
  }

  uint64_t solved_ = 0;
};

}  // namespace

Exit Verify(Session& session) { return VerifyCommand(session).Run(); }

}  // namespace puzzle::cli
