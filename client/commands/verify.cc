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

std::string Range(uint32_t least, uint32_t most, const Style& style) {
  return least == most ? style.Count(least)
                       : fmt::format("{} to {}", Grouped(least), style.Count(most));
}

// A line that lists the mistakes of one cost, if there are any.
std::string ListMistakes(const v1::Analysis& analysis, uint32_t cost, const Style& style) {
  std::vector<uint32_t> moves;
  for (int i = 0; i < std::min(analysis.mistakes_size(), analysis.mistake_costs_size()); ++i) {
    if (analysis.mistake_costs(i) == cost) moves.push_back(analysis.mistakes(i));
  }
  if (moves.empty()) return "";
  const std::span shown(moves.data(), std::min(moves.size(), kMostMistakesShown));
  return fmt::format("{} that {}: {}{}.\n", style.metric == Metric::kSlides ? "Slides" : "Moves",
                     cost == 1 ? "came no nearer to the goal, and cost one each"
                               : "led away from the goal, and cost two each",
                     fmt::join(shown, ", "), shown.size() < moves.size() ? " and more" : "");
}

std::string Describe(const v1::Analysis& analysis, const Style& style) {
  std::string text = fmt::format("The shortest solution has {}.\n",
                                 analysis.has_upper_bound()
                                     ? Range(analysis.lower_bound(), analysis.upper_bound(), style)
                                     : "at least " + style.Count(analysis.lower_bound()));
  if (analysis.max_excess() == 0) return text + fmt::format("No {} was wasted.\n", style.unit());
  text += fmt::format("Wasted: {}.\n", Range(analysis.min_excess(), analysis.max_excess(), style));
  text += ListMistakes(analysis, 2, style) + ListMistakes(analysis, 1, style);
  if (analysis.unjudged_moves() > 0) {
    text += fmt::format("{} could not be judged ({}).\n", style.Count(analysis.unjudged_moves()),
                        cli::Describe(analysis.limit()));
  }
  return text;
}

void PrintText(const Record& record, const v1::VerifyResponse& reply, const Style& style,
               Console& console) {
  const Notation notation = *record.notation;
  const bool is_slides = style.metric == Metric::kSlides;
  const std::string count = fmt::format(
      "{} ({}){}", style.Count(is_slides ? reply.slides() : reply.length()),
      is_slides ? Count(reply.length(), "single move") : Count(reply.slides(), "whole slide"),
      std::array{"", ", as the blank goes", ", as the tiles go"}[static_cast<int>(notation)]);
  if (reply.solved()) {
    console.Print("Solved in {}.\n", count);
  } else if (reply.first_illegal_move() > 0 && is_slides) {
    console.Print("After {}, the next is illegal: {}.\n", count, Printable(reply.illegal_reason()));
  } else if (reply.first_illegal_move() > 0) {
    console.Print("Move {} is illegal: {}.\nBefore it, after {}:\n", reply.first_illegal_move(),
                  Printable(reply.illegal_reason()), count);
  } else {
    console.Print("Legal, but not solved after {}:\n", count);
  }
  if (!reply.solved()) Draw(FromMessage(reply.reached()), GoalOf(record), console);
  if (reply.solves_in_other_notation()) {
    console.Print("The same letters do solve it with --notation {}.\n",
                  Name(notation == Notation::kBlank ? Notation::kTile : Notation::kBlank));
  }
  if (!reply.solvable()) console.Write(ExplainUnsolvable(record));
  if (reply.has_analysis()) console.Write(Describe(reply.analysis(), style));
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
      .Add("length", record.metric == Metric::kSlides ? reply.slides() : reply.length())
      .Add("tile_moves", reply.length())
      .Add("slides", reply.slides());
  if (!reply.has_analysis()) return;
  const v1::Analysis& analysis = reply.analysis();
  json.Add("lower_bound", analysis.lower_bound());
  if (analysis.has_upper_bound()) json.Add("upper_bound", analysis.upper_bound());
  json.Add("min_excess", analysis.min_excess())
      .Add("max_excess", analysis.max_excess())
      .Add("mistakes", analysis.mistakes())
      .Add("mistake_costs", analysis.mistake_costs())
      .Add("unjudged_moves", analysis.unjudged_moves());
  if (analysis.limit() != v1::LIMIT_UNSPECIFIED) json.Add("limit", Name(analysis.limit()));
}

class VerifyCommand : public RecordCommand {
 public:
  explicit VerifyCommand(Session& session)
      : RecordCommand(session, {"moves",
                                "notation",
                                "solved",
                                "legal",
                                "first_illegal_move",
                                "reason",
                                "solvable",
                                "solves_in_other_notation",
                                "reached",
                                "length",
                                "tile_moves",
                                "slides",
                                "lower_bound",
                                "upper_bound",
                                "min_excess",
                                "max_excess",
                                "mistakes",
                                "mistake_costs",
                                "unjudged_moves",
                                "limit"}) {}

 private:
  // Moves that are given apart, or on standard input, are for one board alone.
  void Read(Source& source, Notes& notes, const TakeRecord& take) override {
    std::optional<Record> only;
    if (options_.moves) {
      only = ReadOneRecord(source, reading_, notes, "the board");
    } else {
      bool is_first = options_.input != "-";
      RecordCommand::Read(source, notes, [&](Record record) {
        if (only) take(*std::exchange(only, std::nullopt));
        const bool may_be_alone = std::exchange(is_first, false) &&
                                  (record.board || record.repeating_board) && !record.moves;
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
    if (!record.moves && IsSolvable(*record.board, GoalOf(record))) {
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
      PrintText(record, reply, Style(record, options_), console_);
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
