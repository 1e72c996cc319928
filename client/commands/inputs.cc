#include "client/commands/inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace puzzle::cli {

bool LooksLikeName(const std::string& argument) {
  return !NamesFile(argument) && argument.find_first_of(" ,\n{") == std::string::npos &&
         argument.find_first_of("ghijklmnpqrstuvwyz") != std::string::npos;
}

GivenGoal ReadGoal(const Options& options) {
  const std::string text = options.goal.value_or("last");
  if (const auto standard = FindGoal(text)) return *standard;
  if (LooksLikeName(text)) {
    throw UsageError(fmt::format("{} is no goal; give {}, a board or its file", Quote(text),
                                 fmt::join(kGoalNames, ", ")));
  }
  Source source(text);
  Notes notes;
  const InputOptions reading{.size = options.reading.size,
                             .blank = options.reading.blank,
                             .is_goal = true,
                             .may_repeat = true};
  return *AsGoal(ReadOneRecord(source, reading, notes, "the goal"));
}

void ToMessage(const GivenGoal& goal, v1::Goal& message) {
  if (const Goal* cells = std::get_if<Goal>(&goal))
    return puzzle::ToMessage(*cells, *message.mutable_board());
  message.set_standard(puzzle::ToMessage(std::get<StandardGoal>(goal)));
}

Goal GoalOf(const GivenGoal& goal, Size size) {
  if (const Goal* cells = std::get_if<Goal>(&goal)) return *cells;
  return {size, std::get<StandardGoal>(goal)};
}

std::string Name(const GivenGoal& goal) {
  if (const Goal* cells = std::get_if<Goal>(&goal)) return cells->ToString();
  return std::string(kGoalNames[static_cast<int>(std::get<StandardGoal>(goal))]);
}

void CheckMetric(Metric asked, v1::Metric counted) {
  if (FromMessage(counted) == asked) return;
  throw std::runtime_error("the daemon is too old for --metric; upgrade it");
}

Record ReadOneRecord(Source& source, const InputOptions& options, Notes& notes,
                     std::string_view role) {
  std::optional<Record> only;
  ReadRecords(source, options, notes, [&](Record record) {
    if (only) record.fault = "more follows it; give one board";
    const bool is_usable =
        options.is_goal ? AsGoal(record).has_value() : record.board || record.repeating_board;
    if (!only && !is_usable && options.is_goal)
      record.fault += ". In a goal, tiles may also repeat, and * is any tile";
    if (only || !is_usable)
      throw UsageError(fmt::format("{}, line {}: {}", role, record.line, record.fault));
    only = std::move(record);
  });
  if (!only)
    throw UsageError(fmt::format(R"({} is missing; write one as "1 0 3/4 2 5/7 8 6")", role));
  return std::move(*only);
}

std::string ReadMoveText(const std::string& argument) {
  const bool looks_like_path =
      argument.find_first_of("./") != std::string::npos && !argument.ends_with('.');
  if (looks_like_path && !NamesFile(argument)) {
    throw UsageError(Quote(argument) + " is neither a file nor moves");
  }
  Source source(argument);
  std::string text;
  while (source.Has(text.size())) text += source.At(text.size());
  return text;
}

Play PlayMoves(const Record& record, std::string_view text, std::optional<Notation> notation) try {
  Play play =
      ReadMoves(*record.board, text, record.notation ? record.notation : notation, *record.metric);
  const bool has_tiles =
      play.notation == Notation::kNumbers && (!play.moves.empty() || !play.illegal.empty());
  if (has_tiles && record.is_renumbered) {
    throw UsageError("the board counts its tiles from 0, so give the moves as directions");
  }
  return play;
} catch (const InvalidMoves& error) {
  throw UsageError(error.what());
}

std::string KnownMoves(Record& record, const std::optional<std::string>& known,
                       const Options& options) {
  const std::optional<std::string>& text = known ? known : record.moves;
  if (!text || text->empty()) return "";
  // --notation also sets the output, so the moves may be in another. Any is right that solves the
  // board.
  std::string fault;
  for (const std::optional<Notation> notation :
       {options.notation, {}, {Notation::kBlank}, {Notation::kTile}}) {
    try {
      const Play play = PlayMoves(record, *text, notation);
      if (!play.illegal.empty())
        throw UsageError(fmt::format("move {} is illegal: {}",
                                     Length(*record.metric, play.moves) + 1, play.illegal));
      if (!GoalOf(record).IsReached(play.reached)) {
        fault = "the moves do not solve the board";
        continue;
      }
      if (!known && !record.part)
        record.notes.emplace_back("the search starts from the solution in the record's moves");
      return Letters(play.moves);
    } catch (const UsageError& error) {
      if (fault.empty()) fault = error.what();
    }
  }
  if (known) throw UsageError("--known: " + fault);
  record.notes.emplace_back("the record's moves are ignored, as they are no solution");
  return "";
}

}  // namespace puzzle::cli
