// puzzle compare
#include <fmt/format.h>

#include <algorithm>

#include "client/commands/answers.h"
#include "engines/puzzle/canonical.h"

namespace puzzle::cli {
namespace {

// One engine, and its totals.
struct Entrant {
  std::string name;
  uint32_t max_cells = UINT32_MAX;
  bool takes_slides = true;
  bool takes_classes = true;
  uint64_t solved = 0;
  uint64_t proven = 0;
  uint64_t moves = 0;
  uint64_t nodes = 0;
  double seconds = 0;
  uint64_t memory_bytes = 0;

  bool IsTooLarge(const Board& board) const { return board.tiles().size() > max_cells; }
  bool Takes(const Record& record) const {
    return !IsTooLarge(*record.board) && (takes_slides || record.metric == Metric::kTiles) &&
           (takes_classes || !ToPosition(*record.board, GoalOf(record)).has_classes());
  }

  void Add(const v1::SolveResponse& response) {
    solved += HasSolution(response);
    proven += response.outcome() == v1::OUTCOME_OPTIMAL;
    moves += SolutionLength(response);
    nodes += response.statistics().nodes();
    seconds += response.statistics().search_seconds();
    memory_bytes = std::max(memory_bytes, response.statistics().memory_bytes());
  }
};

std::vector<Entrant> ChooseEntrants(Session& session) {
  std::vector<Entrant> loaded;
  const v1::ListEnginesResponse list = session.connection.Call(&Stub::ListEngines);
  for (const v1::Engine& engine : list.engines())
    loaded.push_back(
        {engine.name(), engine.max_cells(), engine.takes_slides(), engine.takes_classes()});
  if (session.options.engines.empty()) return loaded;
  loaded.push_back({"auto"});
  std::vector<Entrant> chosen;
  for (const std::string& name : session.options.engines) {
    const auto found = std::ranges::find(loaded, name, &Entrant::name);
    if (found == loaded.end()) {
      throw UsageError(fmt::format("there is no engine {}; see `puzzle engines`", Quote(name)));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

std::vector<std::string> RowOf(const std::string& engine, const v1::SolveResponse& response) {
  const v1::Statistics& statistics = response.statistics();
  return {engine,
          LengthOf(response),
          Grouped(statistics.nodes()),
          Duration(statistics.search_seconds()),
          Bytes(statistics.memory_bytes()),
          Bytes(statistics.table_bytes()),
          std::string(response.limit() == v1::LIMIT_UNSPECIFIED ? "" : Describe(response.limit()))};
}

std::string Totals(const std::vector<Entrant>& entrants) {
  Rows rows = {{"engine", "solved", "proven", "mean length", "nodes", "time", "most memory"}};
  for (const Entrant& entrant : entrants) {
    const double mean = static_cast<double>(entrant.moves) / std::max<uint64_t>(1, entrant.solved);
    rows.push_back({entrant.name, Grouped(entrant.solved), Grouped(entrant.proven),
                    entrant.solved > 0 ? fmt::format("{:.2f}", mean) : "", Grouped(entrant.nodes),
                    Duration(entrant.seconds), Bytes(entrant.memory_bytes)});
  }
  return Tabulate(rows, "<>>>>>>");
}

// Each engine has its own columns, such as bfs_length.
std::vector<Column> ColumnsFor(const std::vector<Entrant>& entrants) {
  std::vector<Column> columns;
  for (size_t i = 0; i < entrants.size(); ++i) {
    for (const char* field : {"outcome", "length", "lower_bound", "limit", "nodes", "seconds",
                              "memory_bytes", "table_bytes"}) {
      columns.emplace_back(fmt::format("{}_{}", entrants[i].name, field),
                           fmt::format("/engines/{}/{}", i, field));
    }
  }
  return columns;
}

class CompareCommand : public RecordCommand {
 public:
  CompareCommand(Session& session, std::vector<Entrant> entrants)
      : RecordCommand(session, ColumnsFor(entrants)), entrants_(std::move(entrants)) {}

 private:
  void Ask(Task& task) override {
    for (const Entrant& entrant : entrants_) {
      if (!entrant.Takes(task.record)) continue;
      v1::SolveRequest& request = *task.queries.emplace_back().request.mutable_request();
      SetSearch(options_, task.record, request);
      request.set_engine(entrant.name);
    }
  }

  Exit Print(const Task& task) override {
    const Record& record = task.record;
    const Board& board = *record.board;
    Rows rows = {{"engine", "length", "nodes", "time", "memory", "tables"}};
    Json json;
    AddRecord(json, record);
    json.Add("engines").writer.StartArray();
    Exit status = Exit::kFellShort;
    auto query = task.queries.begin();
    for (Entrant& entrant : entrants_) {
      json.writer.StartObject();
      json.Add("name", entrant.name);
      if (entrant.Takes(record)) {
        const v1::SolveResponse& response = query++->answer.response();
        entrant.Add(response);
        if (response.outcome() != v1::OUTCOME_NO_SOLUTION_YET) status = Exit::kDone;
        rows.push_back(RowOf(entrant.name, response));
        AddAnswer(json, board, response, Style(record, options_));
      } else {
        const bool is_large = entrant.IsTooLarge(board);
        rows.push_back(
            {entrant.name, "", "", "", "", "",
             is_large ? "the board is too large" : "it does not take this metric or goal"});
        json.Add("outcome", is_large ? "too large" : "unsupported");
      }
      json.writer.EndObject();
    }
    json.writer.EndArray();
    if (!task.queries.empty() &&
        task.queries[0].answer.response().outcome() == v1::OUTCOME_UNSOLVABLE)
      NoteUnsolvable(record);
    if (is_for_programs()) {
      rows_.Write(json);
    } else {
      console_.Print("Line {}: {}\n{}{}", record.line,
                     board.size().cells() <= 25 ? board.ToString() : board.size().ToString(),
                     GoalLine(record), Tabulate(rows, "<>>>>><"));
    }
    ++boards_;
    return status;
  }

  void Finish() override {
    if (boards_ > 1 && options_.form == Form::kText)
      console_.Print("\nAll {}\n{}", Count(boards_, "board"), Totals(entrants_));
  }

  std::vector<Entrant> entrants_;
  uint64_t boards_ = 0;
};

}  // namespace

Exit Compare(Session& session) { return CompareCommand(session, ChooseEntrants(session)).Run(); }

}  // namespace puzzle::cli
