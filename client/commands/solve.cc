// puzzle solve, and puzzle solve --all
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"
#include "client/output/drawing.h"
#include "client/rpc/batch.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::string DescribeSearch(const v1::Progress& search) {
  const size_t best = search.blank_moves().size();
  std::string line = fmt::format("{}, at least {}", Duration(search.search_seconds()),
                                 Grouped(search.lower_bound()));
  if (best > 0) line += fmt::format(", best {}", Grouped(best));
  if (search.nodes_per_second() > 0) {
    line += fmt::format(", {} at {} nodes/s", search.engine(), Rounded(search.nodes_per_second()));
  }
  const auto table = std::ranges::find_if(search.tables(), &v1::Table::has_progress);
  if (table != search.tables().end())
    line += fmt::format(", tables {:.0f}%", 100 * table->progress());
  return line;
}

class Printer : public BatchListener {
 public:
  Printer(Session& session, Goal& goal)
      : session_(session), options_(session.options), console_(session.console), goal_(goal) {}

  bool OnAnswer(const Entry& entry, const v1::SolveBatchResponse& answer) override {
    ++boards_;
    if (answer.has_error()) return PrintError(entry, answer.error());
    const v1::SolveResponse& response = answer.response();
    Print(entry, response);
    if (!options_.svg_file.empty()) WriteSvg(*entry.board, response);
    unproven_ += response.outcome() == v1::OUTCOME_SOLUTION;
    if (FellShort(response)) status_ = std::max(status_, Exit::kFellShort);
    return !Interrupted();
  }

  void OnProgress(const BatchProgress& progress) override {
    console_.Flush();
    if (!console_.shows_progress()) return;
    // Progress appears only after the batch has been busy for a while.
    if (!progress.waiting) busy_since_ = Clock::now();
    if (Clock::now() - busy_since_ < 200ms) return console_.ShowProgress("");
    std::vector<std::string> parts;
    if (progress.answered > 0) {
      parts.push_back((progress.share ? Bar(*progress.share) + " " : "") +
                      Count(progress.answered, "board"));
    }
    if (progress.search != nullptr) parts.push_back(DescribeSearch(*progress.search));
    console_.ShowProgress(fmt::format("{}", fmt::join(parts, "; ")));
  }

  Exit Finish() {
    if (options_.form == Form::kMoves && unproven_ > 0) {
      console_.Note(fmt::format("{} not proven shortest", Count(unproven_, "solution")));
    }
    if (Interrupted()) return Exit::kInterrupted;
    if (boards_ == 0) throw NoBoards(options_.input);
    return status_;
  }

 private:
  // Returns false if all other boards would fail in the same way.
  bool PrintError(const Entry& entry, const v1::Error& error) {
    ReportFault(session_, entry.line, error.message());
    const bool bad =
        !entry.board || error.code() == grpc::INVALID_ARGUMENT || error.code() == grpc::NOT_FOUND;
    status_ = std::max(status_, bad ? Exit::kBadInput : Exit::kFailed);
    return error.reason() != "UNKNOWN_ENGINE";
  }

  void Print(const Entry& entry, const v1::SolveResponse& response) {
    if (options_.form == Form::kText) return PrintText(*entry.board, response);
    const Notation notation = OutputNotation(options_);
    if (options_.form == Form::kJson) {
      Json json;
      AddEntry(json, entry);
      AddAnswer(json, *entry.board, response, notation);
      return console_.Write(json.Line());
    }
    console_.Write(options_.form == Form::kLength ? LengthOf(response)
                                                  : MovesLine(*entry.board, response, notation));
    console_.Write("\n");
  }

  void PrintText(const Board& board, const v1::SolveResponse& response) {
    const Board& goal = goal_.Of(board);
    if (boards_ > 1) console_.Write("\n");
    Draw(board, goal, console_);
    console_.Write(Summarize(board, response, options_));
    if (response.blank_moves().empty() || !(options_.steps || options_.play)) return;
    const Moves moves = MovesOf(board, response.blank_moves());
    if (options_.steps) DrawSteps(board, moves, goal, console_);
    if (options_.play) PlayBack(board, moves, goal, options_.speed, console_);
  }

  void WriteSvg(const Board& board, const v1::SolveResponse& response) {
    const std::string& file = options_.svg_file;
    if (!HasSolution(response))
      return console_.Note("there is no solution to write to " + Quote(file));
    const std::string caption =
        Count(response.blank_moves().size(), "move") +
        (response.outcome() == v1::OUTCOME_OPTIMAL ? ", proven shortest" : "");
    const std::string svg =
        AnimateSvg(board, MovesOf(board, response.blank_moves()), options_.speed, caption);
    if (!(std::ofstream(file) << svg << std::flush)) {
      throw std::runtime_error(
          fmt::format("cannot write {}: {}", Quote(file), std::strerror(errno)));
    }
  }

  bool FellShort(const v1::SolveResponse& response) const {
    if (response.limit() == v1::LIMIT_UNSPECIFIED) return false;
    return !HasSolution(response) || options_.form == Form::kLength || options_.factor ||
           options_.max_length;
  }

  Session& session_;
  const Options& options_;
  Console& console_;
  Goal& goal_;
  uint64_t boards_ = 0;
  uint64_t unproven_ = 0;
  Exit status_ = Exit::kDone;
  Clock::time_point busy_since_ = Clock::now();
};

std::unique_ptr<Source> OpenBoards(const Options& options) {
  if (options.svg_file.empty()) return OpenArgument(options.input);
  if (std::error_code absent;
      std::filesystem::equivalent(options.input, options.svg_file, absent)) {
    throw UsageError("--svg would overwrite the input; name another file");
  }
  const Entry entry = ReadOneBoard(options.input, options.size, "the board for --svg");
  return std::make_unique<TextSource>(entry.board->ToString());
}

using Summary = v1::ListSolutionsResponse::Summary;

std::string Tally(const Summary& summary) {
  const std::string count = fmt::format("{} of {}", Count(summary.count(), "shortest solution"),
                                        Count(summary.shortest().blank_moves().size(), "move"));
  if (summary.complete()) return count + ", and there are no others";
  return fmt::format("{}; there may be more ({})", count,
                     summary.limit() == v1::LIMIT_UNSPECIFIED ? "raise --max-solutions"
                                                              : Describe(summary.limit()));
}

// Prints what follows a board's solutions. `json` is the board's line, still in its array of them.
Exit EndList(Session& session, const Entry& entry, const Summary& summary, Json& json) {
  const Options& options = session.options;
  Console& console = session.console;
  v1::SolveResponse shortest = summary.shortest();
  const bool unsolvable = shortest.outcome() == v1::OUTCOME_UNSOLVABLE;
  const bool listed = shortest.outcome() == v1::OUTCOME_OPTIMAL;
  if (options.form == Form::kJson) {
    json.writer.EndArray();
    json.Add("count", summary.count()).Add("complete", summary.complete());
    if (listed) shortest.set_limit(summary.limit());
    AddAnswer(json, *entry.board, shortest, OutputNotation(options));
    console.Write(json.Line());
  } else if (options.form == Form::kText) {
    console.Write(listed ? Tally(summary) + ".\n" : Summarize(*entry.board, shortest, options));
  } else if (listed) {
    console.Note(fmt::format("line {}: {}", entry.line, Tally(summary)));
  } else {
    console.Write(unsolvable ? "unsolvable\n" : "unknown\n");
  }
  const bool finished = summary.limit() == v1::LIMIT_UNSPECIFIED && (listed || unsolvable);
  return finished ? Exit::kDone : Exit::kFellShort;
}

// Prints each board's shortest solutions as they arrive.
Exit ListSolutions(Session& session, Goal& goal) {
  const Options& options = session.options;
  Console& console = session.console;
  auto request = MakeRequest<v1::ListSolutionsRequest>(options, goal);
  request.set_max_solutions(options.max_solutions);
  return ForEachBoard(session, [&](const Entry& entry) {
    const Board& board = *entry.board;
    ToMessage(board, *request.mutable_board());
    Json json;
    AddEntry(json, entry);
    json.Add("solutions").writer.StartArray();
    bool must_draw = options.form == Form::kText;  // But only once the daemon accepts the board.
    Exit status = Exit::kDone;
    session.connection.Call(&Stub::ListSolutions, request, [&](const auto& reply) {
      if (std::exchange(must_draw, false)) Draw(board, goal.Of(board), console);
      const Moves moves = MovesOf(board, reply.blank_moves());
      if (reply.has_summary()) {
        status = EndList(session, entry, reply.summary(), json);
      } else if (options.form == Form::kJson) {
        AddMoves(json, board, moves, OutputNotation(options));
        console.Write(json.Take());
      } else {
        console.Print("{}\n", WriteMoves(board, moves, OutputNotation(options)));
      }
      console.Flush();
    });
    return status;
  });
}

}  // namespace

Exit Solve(Session& session) {
  const Options& options = session.options;
  if (options.play && !session.console.is_terminal()) {
    throw UsageError("--play needs a terminal; use --steps or --svg");
  }
  Goal goal(options);
  if (options.all) return ListSolutions(session, goal);
  auto request = MakeRequest<v1::SolveRequest>(options, goal);
  if (options.first) request.mutable_target()->set_first_solution(true);
  if (options.factor) request.mutable_target()->set_factor(*options.factor);
  if (options.max_length) request.mutable_target()->set_max_length(*options.max_length);

  const std::unique_ptr<Source> source = OpenBoards(options);
  Printer printer(session, goal);
  CatchInterrupt();
  SolveBatch(*source, options.size, request, session.connection, printer);
  return printer.Finish();
}

}  // namespace puzzle::cli
