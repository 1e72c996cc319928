// How a solved board is put into words, numbers and JSON. Moves that a reply holds are checked as
// MovesOf does.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client/commands/records.h"
#include "client/output/words.h"

namespace puzzle::cli {

// The blank's moves in a reply about `board`. Throws std::runtime_error unless they are legal.
Moves MovesOf(const Board& board, std::string_view letters);

inline bool HasSolution(const v1::SolveResponse& response) {
  return response.outcome() == v1::OUTCOME_OPTIMAL || response.outcome() == v1::OUTCOME_SOLUTION;
}

// How a record's moves are counted and written.
struct Style {
  // The notation is that of --notation, or else numbers, or the blank's letters if tiles repeat.
  Style(const Record& record, const Options& options);

  std::string Write(const Board& board, std::span<const Move> moves) const;
  // "1 move", "1,024 slides"
  std::string Count(uint64_t length) const { return cli::Count(length, unit()); }
  std::string_view unit() const { return metric == Metric::kSlides ? "slide" : "move"; }

  Metric metric;
  Notation notation;
  bool has_runs;  // Whether letters come with counts.
};

// Throws UsageError if the options ask for numbers, and numbers cannot name the record's moves.
void CheckNotation(const Record& record, const Options& options);

// The length of the solution, in the metric of the reply.
int SolutionLength(const v1::SolveResponse& response);

// A limit as a JSON value, such as "time", and as a clause, such as "the time limit was reached".
std::string_view Name(v1::Limit limit);
std::string_view Describe(v1::Limit limit);

// "3" if proven, else "96..104" or "96.."; and "-1" for an unsolvable board.
std::string Bounds(uint32_t lower, std::optional<uint32_t> upper);
std::string LengthOf(const v1::SolveResponse& response);

// The moves, "unsolvable" or "unknown".
std::string MovesLine(const Board& board, const v1::SolveResponse& response, const Style& style);

// Adds a value: an array of tiles, or a string of letters.
void AddMoves(Json& json, const Board& board, std::span<const Move> moves, const Style& style);

// The CSV columns of what AddAnswer adds, and then `others`.
std::vector<Column> AnswerColumns(std::initializer_list<Column> others);
// Adds `outcome` and the fields that follow it.
void AddAnswer(Json& json, const Board& board, const v1::SolveResponse& response,
               const Style& style);

// Prints a task that has its answer, as `puzzle solve` does.
void PrintSolved(Session& session, const Task& task);

// Lines for people: why the board cannot reach the goal, and which standard goal it can.
std::string ExplainUnsolvable(const Record& record);

// Lines for people: the length and what is proven, the moves, what the search cost, and the goal.
std::string Summarize(const Record& record, const v1::SolveResponse& response,
                      const Options& options);

}  // namespace puzzle::cli
