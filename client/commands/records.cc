#include "client/commands/records.h"

#include <fmt/ranges.h>

#include <numeric>

#include "client/output/drawing.h"
#include "client/output/words.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

std::vector<Column> WithCommonColumns(std::vector<Column> columns) {
  columns.insert(columns.begin(), {"line", "id", "board", "goal", "metric"});
  columns.emplace_back("error");
  return columns;
}

std::string DescribeSearch(const v1::Progress& search) {
  const size_t best = Length(FromMessage(search.metric()), ParseLetters(search.blank_moves()));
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

// Whether an input of just these two records may rather be a board and its goal.
bool LooksLikePair(const Record& first, const Record& second, const GivenGoal& goal) {
  if (!first.board || !second.board || first.goal != goal || second.goal != goal ||
      first.board->size() != second.board->size() || !std::holds_alternative<StandardGoal>(goal) ||
      !IsSolvable(*first.board, *second.board)) {
    return false;
  }
  const Size size = first.board->size();
  return !IsSolvable(*first.board, GoalOf(goal, size)) ||
         *second.board == SolvedBoard(size, StandardGoal::kFirst);
}

// A board that counts its tiles from 0 has a sign for its blank, and its goal may have * for that.
// Such a goal looks the same as one with a single open cell, so the board decides.
void SettleStar(Record& record) {
  const Goal* goal = std::get_if<Goal>(&*record.goal);
  const int stars = goal == nullptr ? 0 : std::ranges::count(goal->cells(), Goal::kOpen);
  if (stars == 0) return;
  const bool may_be_blank =
      stars == 1 && std::ranges::count(goal->cells(), goal->size().cells() - 1) == 0;
  if (!record.is_renumbered) {
    if (may_be_blank && !HasRepeats(record.board->tiles()))
      record.notes.emplace_back(
          "the goal's * is read as any tile; if it is the blank, give --blank '*'");
    return;
  }
  if (!may_be_blank) throw UsageError("a goal with * needs a board that counts its tiles from 1");
  std::vector<uint32_t> cells;
  for (const Tile tile : goal->cells()) cells.push_back(tile == Goal::kOpen ? 0 : tile + 1);
  record.goal = Goal(goal->size(), cells);
}

}  // namespace

RecordCommand::RecordCommand(Session& session, std::vector<Column> columns)
    : session_(session),
      options_(session.options),
      console_(session.console),
      rows_(console_, options_.form == Form::kCsv, WithCommonColumns(std::move(columns))),
      goal_(ReadGoal(options_)) {
  if (options_.known) known_ = ReadMoveText(*options_.known);
  // A repeated tile does not show where the next board starts, so only the size can.
  const Goal* goal = std::get_if<Goal>(&goal_);
  if (goal != nullptr && goal->allows_repeats() && !goal->is_board())
    reading_.goal_size = goal->size();
  reading_.may_repeat = reading_.goal_size != Size{} || (reading_.pairs && reading_.size != Size{});
}

Exit RecordCommand::Run() {
  const std::string& input = options_.input;
  if (LooksLikeName(input))
    throw UsageError(Quote(input) +
                     R"( is neither a file nor a board; write a board as "1 0 3/4 2 5/7 8 6")");
  Source source(input);
  Notes input_notes;
  CatchInterrupt();
  const auto read = [&](const std::function<void(Task)>& add) {
    Read(source, input_notes, [&](Record record) { add(Prepare(std::move(record))); });
  };
  try {
    RunBatch({source, options_.server.streams, read,
              std::bind_front(&RecordCommand::PrintOrReport, this),
              std::bind_front(&RecordCommand::Show, this)},
             session_.connection);
  } catch (const std::exception&) {
    SayNotes(input_notes);
    throw;
  }
  Finish();
  SayNotes(input_notes);
  if (Interrupted()) return Exit::kInterrupted;
  if (records_ > 0) return status_;
  throw UsageError(fmt::format(R"(there is no board {}; write one as "1 0 3/4 2 5/7 8 6")",
                               input == "-" ? "on standard input" : "in " + Quote(input)));
}

Exit RecordCommand::RunOn(const Task& task) {
  PrintOrReport(task);
  SayNotes({});
  return status_;
}

void RecordCommand::Read(Source& source, Notes& notes, const TakeRecord& take) {
  ReadRecords(source, reading_, notes, take);
}

Task RecordCommand::Prepare(Record record) {
  record.notes.clear();  // The reader has said its own.
  if (record.goal && options_.goal && record.goal != goal_)
    record.notes.emplace_back("the record's own goal is used, and not --goal");
  if (record.metric && options_.metric && record.metric != options_.metric)
    record.notes.emplace_back("--metric is used, and not the record's own");
  if (options_.metric) record.metric = options_.metric;
  FillInDefaults(record, goal_);
  Task task{std::move(record)};
  try {
    if (!task.record.board) return task;
    SettleStar(task.record);
    if (const Goal* goal = std::get_if<Goal>(&*task.record.goal))
      goal->CheckFit(*task.record.board);
    Ask(task);
  } catch (const InvalidBoard& error) {
    task.record.fault = error.what();
  } catch (const UsageError& error) {
    task.record.fault = error.what();
    task.queries.clear();
  }
  return task;
}

// Returns false if all other records would fail in the same way.
bool RecordCommand::PrintOrReport(const Task& task) {
  const Record& record = task.record;
  if (++records_ <= 2) first_two_.push_back(record);
  for (const std::string& note : record.notes) notes_.Add(record.line, note);
  const auto failed = std::ranges::find_if(
      task.queries, [](const Query& query) { return query.answer.has_error(); });
  if (failed != task.queries.end()) {
    const v1::Error& error = failed->answer.error();
    // The board is known to be valid, so a daemon that finds none has not understood the request.
    if (error.reason() == "INVALID_BOARD")
      throw std::runtime_error("the daemon is too old for this command; upgrade it");
    Report(record, error.message());
    if (error.code() != grpc::INVALID_ARGUMENT && error.code() != grpc::NOT_FOUND)
      status_ = Exit::kFailed;
    return error.reason() != "UNKNOWN_ENGINE";
  }
  for (const Query& query : task.queries) {
    if (query.answer.has_response()) CheckMetric(*record.metric, query.answer.response().metric());
  }
  try {
    if (!record.fault.empty()) {
      Report(record, record.fault);
    } else {
      if (options_.form == Form::kText && records_ > 1) console_.Write("\n");
      if (options_.form == Form::kText && !record.id.empty())
        console_.Print("Id: {}\n", Printable(record.id));
      status_ = std::max(status_, Print(task));
    }
  } catch (const UsageError& error) {
    Report(record, error.what());
  }
  return true;
}

// Explains a bad record on standard error, and prints an error in its place in the output.
void RecordCommand::Report(const Record& record, std::string_view fault) {
  status_ = std::max(status_, Exit::kBadInput);
  if (is_for_programs()) {
    Json json;
    AddRecord(json, record);
    AddToFault(json.Add("outcome", "error"));
    rows_.Write(json.Add("error", Printable(fault)));
  } else if (options_.form != Form::kText) {
    console_.Write("error\n");
  }
  console_.Note(fmt::format("line {}{}: {}", record.line,
                            record.id.empty() ? "" : ", id " + Quote(record.id), fault));
}

void RecordCommand::DrawRecord(const Record& record) {
  Draw(*record.board, GoalOf(record), console_);
}

void RecordCommand::NoteUnsolvable(const Record& record) {
  if (const std::optional<StandardGoal> other = FindOtherGoal(record);
      other && !record.has_own_goal)
    notes_.Add(record.line, "unsolvable, but solvable with --goal " + Name(*other));
}

void RecordCommand::Show(double share, const v1::Progress* oldest) {
  console_.Flush();
  if (!console_.shows_progress()) return;
  // Progress appears only after the batch has been busy for a while.
  const Clock::time_point now = Clock::now();
  if (oldest == nullptr && (share == 0 || share == 1)) busy_since_ = now;
  if (now - busy_since_ < 200ms) return console_.ShowProgress("");
  if (now - shown_at_ < 40ms) return;
  shown_at_ = now;
  std::vector<std::string> parts;
  if (records_ > 0) parts.push_back((share > 0 ? Bar(share) + " " : "") + Count(records_, "board"));
  if (oldest != nullptr && oldest->search_seconds() > 0) parts.push_back(DescribeSearch(*oldest));
  console_.ShowProgress(fmt::format("{}", fmt::join(parts, "; ")));
}

void RecordCommand::SayNotes(const Notes& input_notes) {
  if (records_ == 2 && !first_two_[0].has_own_goal &&
      LooksLikePair(first_two_[0], first_two_[1], goal_)) {
    notes_.Add(first_two_[1].line, "if this is the goal of the first board, give --pairs");
  }
  for (const Notes* notes : {&input_notes, static_cast<const Notes*>(&notes_)}) {
    for (const std::string& line : notes->Lines()) console_.Note(line);
  }
}

void AddRecord(Json& json, const Record& record) {
  // JSON has its own escapes for control characters, but none for bytes that are not UTF-8.
  static const std::string controls = [] {
    constexpr size_t kCount = 32;
    std::string all(kCount, '\0');
    std::iota(all.begin(), all.end(), '\0');
    return all;
  }();
  json.Add("line", record.line);
  if (record.id_is_number && !record.id.empty()) {
    json.Add("id").writer.RawValue(record.id.data(), record.id.size(), rapidjson::kNumberType);
  } else if (!record.id.empty()) {
    json.Add("id", Printable(record.id, controls));
  }
  if (!record.board) return;
  json.Add("board", record.board->ToString());
  if (record.goal != GivenGoal(StandardGoal::kLast)) json.Add("goal", Name(*record.goal));
  if (record.metric == Metric::kSlides) json.Add("metric", "slides");
  if (!record.part) return;
  json.Add(record.part->is_suffix ? "part_suffix" : "part_prefix", Letters(record.part->moves()));
}

std::string GoalLine(const Record& record) {
  constexpr int kMostCellsShown = 25;
  const Size size = record.board->size();
  const bool is_standard = std::holds_alternative<StandardGoal>(*record.goal);
  if (size.cells() > kMostCellsShown)
    return fmt::format("Goal: {}\n", is_standard ? Name(*record.goal) : "the one given");
  const Goal goal = GoalOf(record);
  if (!is_standard) return fmt::format("Goal: {}\n", goal.ToString());
  const bool has_classes = !goal.is_board() && goal.blank_home();
  return fmt::format("Goal: {} ({}{})\n", Name(*record.goal), has_classes ? "the classes " : "",
                     goal.ToString());
}

std::optional<StandardGoal> FindOtherGoal(const Record& record) {
  const Board& board = *record.board;
  if (!GoalOf(record).is_board() || std::ranges::max(board.tiles()) >= board.size().cells())
    return std::nullopt;
  for (const StandardGoal goal : kStandardBoards) {
    if (IsSolvable(board, {board.size(), goal})) return goal;
  }
  return std::nullopt;
}

}  // namespace puzzle::cli
