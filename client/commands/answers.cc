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
std::string_view Ending(const v1::SolveResponse& response) {
  if (response.limit() != v1::LIMIT_UNSPECIFIED) return Describe(response.limit());
  return Interrupted() ? "interrupted" : "that meets the target";
}

std::string Verdict(const v1::SolveResponse& response, const Options& options) {
  const size_t length = response.blank_moves().size();
  const std::string least = Grouped(response.lower_bound());
  if (response.outcome() == v1::OUTCOME_OPTIMAL) {
    return length == 0 ? "Already solved: 0 moves." : Count(length, "move") + ", proven shortest.";
  }
  if (HasSolution(response)) {
    return fmt::format("{}, not proven shortest: at least {} are needed ({}).",
                       Count(length, "move"), least, Ending(response));
  }
  if (options.max_length && response.lower_bound() > *options.max_length) {
    return fmt::format("At least {} moves are needed.", least);
  }
  return fmt::format("No solution yet: at least {} moves are needed ({}).", least,
                     Ending(response));
}

}  // namespace

Moves MovesOf(const Board& board, std::string_view letters) {
  Moves moves = ParseLetters(letters);
  if (Board(board).Replay(moves) == letters.size()) return moves;
  throw std::runtime_error("the server sent an illegal move");
}

Notation OutputNotation(const Options& options) {
  return options.notation.value_or(Notation::kNumbers);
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
  return Bounds(response.lower_bound(), response.blank_moves().size());
}

std::string MovesLine(const Board& board, const v1::SolveResponse& response, Notation notation) {
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE) return "unsolvable";
  if (!HasSolution(response)) return "unknown";
  return WriteMoves(board, MovesOf(board, response.blank_moves()), notation);
}

void AddMoves(Json& json, const Board& board, std::span<const Move> moves, Notation notation) {
  if (notation != Notation::kNumbers) {
    json.Add(WriteMoves(board, moves, notation));
    return;
  }
  std::vector<Tile> tiles;
  Board now = board;
  for (const Move move : moves) {
    const int cell = now.blank();
    now.Slide(move);
    tiles.push_back(now.tiles()[cell]);
  }
  json.Add(tiles);
}

std::vector<Column> AnswerColumns(std::initializer_list<Column> others) {
  std::vector<Column> columns = {"outcome",     "length",       "notation",   "moves",
                                 "lower_bound", "limit",        "engine",     "nodes",
                                 "seconds",     "memory_bytes", "table_bytes"};
  columns.insert(columns.end(), others);
  return columns;
}

void AddAnswer(Json& json, const Board& board, const v1::SolveResponse& response,
               Notation notation) {
  json.Add("outcome", Pick(std::array{"unknown", "optimal", "solution", "unsolvable", "unknown"},
                           response.outcome()));
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE) return;
  if (HasSolution(response)) {
    json.Add("length", response.blank_moves().size()).Add("notation", Name(notation));
    AddMoves(json.Add("moves"), board, MovesOf(board, response.blank_moves()), notation);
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

std::string ExplainUnsolvable(const Board& board) {
  const Size size = board.size();
  const std::string cause =
      std::min(size.width, size.height) == 1
          ? "Unsolvable: the tiles are not in the goal's order, and in one line they cannot pass.\n"
          : "Unsolvable: the board and the goal differ in parity, as if two tiles had been "
            "swapped.\n";
  for (size_t i = 0; i < kGoalNames.size(); ++i) {
    const Board goal = MakeGoal(size, static_cast<StandardGoal>(i));
    if (!IsSolvable(board, goal)) continue;
    return fmt::format("{}It can reach --goal {}{}.\n", cause, kGoalNames[i],
                       size.cells() <= 25 ? " (" + goal.ToString() + ")" : "");
  }
  return cause + "It can reach none of the standard goals: last, first and snail.\n";
}

std::string Summarize(const Record& record, const v1::SolveResponse& response,
                      const Options& options) {
  const Board& board = *record.board;
  if (response.outcome() == v1::OUTCOME_UNSOLVABLE)
    return ExplainUnsolvable(board) + GoalLine(record);
  std::string text;
  if (options.max_length && response.lower_bound() > *options.max_length) {
    text = fmt::format("There is no solution within {}. ", Count(*options.max_length, "move"));
  }
  text += Verdict(response, options) + '\n';
  if (const size_t length = response.blank_moves().size(); length > 0) {
    constexpr std::array kLeads = {"Slide: ", "Move the blank: ", "Move the tiles: "};
    constexpr size_t kMovesInSight = 200;  // More come first, to keep the verdict on screen.
    const Notation notation = OutputNotation(options);
    text.insert(length > kMovesInSight ? 0 : text.size(),
                kLeads[static_cast<int>(notation)] + MovesLine(board, response, notation) + '\n');
  }
  if (const v1::Statistics& statistics = response.statistics(); !response.engine().empty()) {
    text += fmt::format("Engine: {}, {}, {}\n", Printable(response.engine()),
                        Duration(statistics.search_seconds()), Count(statistics.nodes(), "node"));
  }
  return text + GoalLine(record);
}

}  // namespace puzzle::cli
