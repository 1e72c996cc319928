// puzzle compare
#include <fmt/format.h>

#include <algorithm>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"

namespace puzzle::cli {
namespace {

// One engine, and its totals.
struct Entrant {
  std::string name;
  uint32_t max_cells = UINT32_MAX;
  uint64_t solved = 0;
  uint64_t proven = 0;
  uint64_t moves = 0;
  uint64_t nodes = 0;
  double seconds = 0;
  uint64_t memory_bytes = 0;

  void Add(const v1::SolveResponse& response) {
    solved += HasSolution(response);
    proven += response.outcome() == v1::OUTCOME_OPTIMAL;
    moves += response.blank_moves().size();
    nodes += response.statistics().nodes();
    seconds += response.statistics().search_seconds();
    memory_bytes = std::max(memory_bytes, response.statistics().memory_bytes());
  }
};

std::vector<Entrant> ChooseEntrants(Session& session) {
  std::vector<Entrant> loaded;
  const v1::ListEnginesResponse list = session.connection.Call(&Stub::ListEngines);
  for (const v1::Engine& engine : list.engines())
    loaded.push_back({engine.name(), engine.max_cells()});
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

// Runs the engines on a board one at a time, so that none slows another.
Exit CompareOn(const Entry& entry, std::vector<Entrant>& entrants, v1::SolveRequest& request,
               Session& session) {
  const Board& board = *entry.board;
  ToMessage(board, *request.mutable_board());
  Rows rows = {{"engine", "length", "nodes", "time", "memory", "tables"}};
  Json json;
  AddEntry(json, entry);
  json.Add("engines").writer.StartArray();
  Exit status = Exit::kFellShort;
  for (Entrant& entrant : entrants) {
    json.writer.StartObject();
    json.Add("name", entrant.name);
    if (board.tiles().size() > entrant.max_cells) {
      rows.push_back({entrant.name, "", "", "", "", "", "the board is too large"});
      json.Add("outcome", "too large").writer.EndObject();
      continue;
    }
    session.console.ShowProgress(fmt::format("line {}: {}", entry.line, entrant.name));
    request.set_engine(entrant.name);
    const v1::SolveResponse response = session.connection.Call(&Stub::Solve, request);
    entrant.Add(response);
    if (response.outcome() != v1::OUTCOME_NO_SOLUTION_YET) status = Exit::kDone;
    rows.push_back(RowOf(entrant.name, response));
    AddAnswer(json, board, response, Notation::kNumbers);
    json.writer.EndObject();
  }
  json.writer.EndArray();
  if (session.options.form == Form::kJson) {
    session.console.Write(json.Line());
  } else {
    session.console.Print("Line {}: {}\n{}", entry.line,
                          board.size().cells() <= 25 ? board.ToString() : board.size().ToString(),
                          Tabulate(rows, "<>>>>><"));
  }
  return status;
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

}  // namespace

Exit Compare(Session& session) {
  auto request = MakeRequest<v1::SolveRequest>(session.options, Goal(session.options));
  std::vector<Entrant> entrants = ChooseEntrants(session);
  uint64_t boards = 0;
  const Exit status = ForEachBoard(session, [&](const Entry& entry) {
    ++boards;
    return CompareOn(entry, entrants, request, session);
  });
  if (boards > 1 && session.options.form == Form::kText) {
    session.console.Print("\nAll {}\n{}", Count(boards, "board"), Totals(entrants));
  }
  return status;
}

}  // namespace puzzle::cli
