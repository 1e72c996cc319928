#include "client/commands/answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace puzzle::cli {
namespace {

// The words for an enum's value, or the first words for a value that only a newer daemon knows.
template <typename Words>
std::string_view Pick(const Words& words, int index) {
  return index > 0 && index < std::ssize(words) ? words[index] : words[0];
}

// Why the search ended without a proof.
std::string_view Ending(const v1::SolveResponse& response, const Options& options) {
  if (response.limit() != v1::LIMIT_UNSPECIFIED) return Describe(response.limit());
  if (Interrupted()) return "interrupted";
  if (options.command == Join || response.has_part_lower_bound()) return "other parts are to come";
  return "that meets the target";
}

std::string Verdict(const v1::SolveResponse& response, const Style& style, const Options& options) {
  const int length = SolutionLength(response);
  const std::string least = Grouped(response.lower_bound());
  if (response.outcome() == v1::OUTCOME_OPTIMAL) {
    return length == 0 ? "Already solved: " + style.Count(0) + "."
                       : style.Count(length) + ", proven shortest.";
  }
  if (HasSolution(response)) {
    return fmt::format("{}, not proven shortest: at least {} are needed ({}).", style.Count(length),
                       least, Ending(response, options));
  }
  if (options.max_length && response.lower_bound() > *options.max_length) {
    return fmt::format("At least {} {}s are needed.", least, style.unit());
  }
  return fmt::format("No solution yet: at least {} {}s are needed ({}).", least, style.unit(),
                     Ending(response, options));
}

}  // namespace

Moves MovesOf(const Board& board, std::string_view letters) {
  Moves moves = ParseLetters(letters);
  if (Board(board).Replay(moves) == letters.size()) return moves;
  throw std::runtime_error("the server sent an illegal move");
}

Style::Style(const Record& record, const Options& options)
    : metric(*record.metric),
      notation(options.notation.value_or(record.repeating_board && HasRepeats(record.board->tiles())
                                             ? Notation::kBlank
                                             : Notation::kNumbers)),
      has_runs(options.runs || metric == Metric::kSlides) {
  if (options.runs && !options.notation) notation = Notation::kBlank;
}

std::string Style::Write(const Board& board, std::span<const Move> moves) const {
  const bool joins = notation == Notation::kNumbers ? metric == Metric::kSlides : has_runs;
  return WriteMoves(board, moves, notation, joins ? Metric::kSlides : Metric::kTiles);
}

void CheckNotation(const Record& record, const Options& options) {
  if (options.notation != Notation::kNumbers || !HasRepeats(record.board->tiles())) return;
  throw UsageError("tiles repeat, so their numbers name no moves; give --notation blank or tile");
}

int SolutionLength(const v1::SolveResponse& response) {
  // The first release sends no length.
  return response.metric() == v1::METRIC_SLIDES ? response.length() : response.blank_moves().size();
}

std::string_view Name(v1::Limit limit) {
  return Pick(std::array{"other", "time", "nodes", "memory", "shutdown", "engine"}, limit);
}

std::string_view Describe(v1::Limit limit) {
  return Pick(std::array{"a limit was reached", "the time limit was reached",
                         "the node limit was reached", "the memory limit was reached",
                         "the daemon stopped", "the engine has nothing more to try"},
              limit);
}

std::string Bounds(uint32_t lower, std::optional<uint32_t> upper) {
  if (lower == upper) return fmt::to_string(lower);
  return upper ? fmt::format("{}..{}", lower, *upper) : fmt::format("{}..", lower);
}

std::string LengthOf(const v1::SolveResponse& response) {
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE) return "-1";
  if (!HasSolution(response)) return Bounds(response.lower_bound(), std::nullopt);
  return Bounds(response.lower_bound(), SolutionLength(response));
}

std::string MovesLine(const Board& board, const v1::SolveResponse& response, const Style& style) {
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE) return "unsolvable";
  if (!HasSolution(response)) return "unknown";
  return style.Write(board, MovesOf(board, response.blank_moves()));
}

void AddMoves(Json& json, const Board& board, std::span<const Move> moves, const Style& style) {
  if (style.notation != Notation::kNumbers) {
    json.Add(style.Write(board, moves));
    return;
  }
  std::vector<Tile> tiles;
  Board now = board;
  for (const Push push : Pushes(style.metric, moves)) {
    tiles.push_back(now.TileOf(push));
    now.Slide(push);
  }
  json.Add(tiles);
}

std::vector<Column> AnswerColumns(std::initializer_list<Column> others) {
  std::vector<Column> columns = {"outcome", "length",       "tile_moves", "slides", "notation",
                                 "moves",   "lower_bound",  "limit",      "engine", "nodes",
                                 "seconds", "memory_bytes", "table_bytes"};
  columns.insert(columns.end(), others);
  return columns;
}

void AddAnswer(Json& json, const Board& board, const v1::SolveResponse& response,
               const Style& style) {
  json.Add("outcome", Pick(std::array{"unknown", "optimal", "solution", "unsolvable", "unknown"},
                           response.outcome()));
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE) return;
  if (HasSolution(response)) {
    const Moves moves = MovesOf(board, response.blank_moves());
    json.Add("length", SolutionLength(response))
        .Add("tile_moves", moves.size())
        .Add("slides", Length(Metric::kSlides, moves))
        .Add("notation", Name(style.notation));
    AddMoves(json.Add("moves"), board, moves, style);
  }
  json.Add("lower_bound", response.lower_bound());
  if (response.limit() != v1::LIMIT_UNSPECIFIED) json.Add("limit", Name(response.limit()));
  const v1::Statistics& statistics = response.statistics();
  json.Add("engine", response.engine())
      .Add("nodes", statistics.nodes())
      .Add("seconds", std::round(statistics.search_seconds() * 1e6) / 1e6)
      .Add("memory_bytes", statistics.memory_bytes())
      .Add("table_bytes", statistics.table_bytes());
}

std::string ExplainUnsolvable(const Record& record) {
  const Size size = record.board->size();
  std::string cause =
      std::min(size.width, size.height) == 1
          ? "Unsolvable: the tiles are not in the goal's order, and in one line they cannot pass.\n"
          : "Unsolvable: the board and the goal differ in parity, as if two tiles had been "
            "swapped.\n";
  if (const std::optional<StandardGoal> other = FindOtherGoal(record)) {
    return fmt::format("{}It can reach --goal {}{}.\n", cause, Name(*other),
                       size.cells() <= 25 ? " (" + SolvedBoard(size, *other).ToString() + ")" : "");
  }
  if (!GoalOf(record).is_board()) return cause;
  return cause + "It can reach none of the goals last, first and snail.\n";
}

std::string Summarize(const Record& record, const v1::SolveResponse& response,
                      const Options& options) {
  const Board& board = *record.board;
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE)
    return ExplainUnsolvable(record) + GoalLine(record);
  const Style style(record, options);
  std::string text;
  if (options.max_length && response.lower_bound() > *options.max_length) {
    text = fmt::format("There is no solution within {}. ", style.Count(*options.max_length));
  }
  text += Verdict(response, style, options) + '\n';
  if (const size_t length = response.blank_moves().size(); length > 0) {
    constexpr std::array kLeads = {"Slide: ", "Move the blank: ", "Move the tiles: "};
    constexpr size_t kMovesInSight = 200;  // More come first, to keep the verdict on screen.
    text.insert(
        length > kMovesInSight ? 0 : text.size(),
        kLeads[static_cast<int>(style.notation)] + MovesLine(board, response, style) + '\n');
    const int slides = Length(Metric::kSlides, ParseLetters(response.blank_moves()));
    text += style.metric == Metric::kSlides ? fmt::format("In single tiles: {}\n", Grouped(length))
                                            : fmt::format("In whole slides: {}\n", Grouped(slides));
  }
  if (const v1::Statistics& statistics = response.statistics(); !response.engine().empty()) {
    text += fmt::format("Engine: {}, {}, {}\n", Printable(response.engine()),
                        Duration(statistics.search_seconds()), Count(statistics.nodes(), "node"));
  }
  return text + GoalLine(record);
}

}  // namespace puzzle::cli
