// What solve, hint, verify and compare share: one row for each record of the input, in its order.
#pragma once

#include <chrono>

#include "client/commands/inputs.h"
#include "client/output/rows.h"
#include "client/rpc/batch.h"

namespace puzzle::cli {

class RecordCommand {
 public:
  // `columns` are the command's own in CSV. They stand between `metric` and `error`.
  RecordCommand(Session& session, std::vector<Column> columns);
  virtual ~RecordCommand() = default;

  // Answers every record, says the notes, and returns the greatest status.
  Exit Run();
  // The same for one task that has its answers, in place of the input.
  Exit RunOn(const Task& task);

 protected:
  // These two run on the reading thread. Ask gets a record with a board and a goal, and adds its
  // queries; if it throws UsageError, that is the record's fault.
  virtual void Read(Source& source, Notes& notes, const TakeRecord& take);
  virtual void Ask(Task& task) = 0;

  // Prints a task whose queries all have answers. If it throws UsageError, that is the record's
  // fault.
  virtual Exit Print(const Task& task) = 0;
  // Adds any fields that a fault's row has for this command.
  virtual void AddToFault(Json& /*json*/) {}
  // Prints what follows the last record.
  virtual void Finish() {}

  // Draws the record's board, for the text form.
  void DrawRecord(const Record& record);
  // Notes that the board cannot reach its goal, if it can reach another.
  void NoteUnsolvable(const Record& record);
  bool is_for_programs() const {
    return options_.form == Form::kJson || options_.form == Form::kCsv;
  }

  Session& session_;
  const Options& options_;
  Console& console_;
  InputOptions reading_ = options_.reading;  // With what --goal says about the boards.
  std::optional<std::string> known_;         // The text of --known.
  RowWriter rows_;
  uint64_t records_ = 0;  // Printed, with the one at hand.

 private:
  Task Prepare(Record record);
  bool PrintOrReport(const Task& task);
  void Report(const Record& record, std::string_view fault);
  void Show(double share, const v1::Progress* oldest);
  void SayNotes(const Notes& input_notes);

  const GivenGoal goal_;
  Notes notes_;
  std::vector<Record> first_two_;
  Exit status_ = Exit::kDone;
  Clock::time_point busy_since_ = Clock::now();
  Clock::time_point shown_at_;
};

// Adds `line`, and `id`, `board`, `goal`, `metric` and its part as far as the record has them. The
// default goal and metric are left out.
void AddRecord(Json& json, const Record& record);

// For an unsolvable record whose goal is a board: a standard one that it can reach instead.
std::optional<StandardGoal> FindOtherGoal(const Record& record);

// A line for people that names the record's goal.
std::string GoalLine(const Record& record);

}  // namespace puzzle::cli
