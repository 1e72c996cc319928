// Reads the records of an input, in any of the formats of docs/input.md.
#pragma once

#include "client/input/line.h"
#include "client/notes.h"
#include "client/record.h"

namespace puzzle::cli {

struct InputOptions {
  Size size;           // Of every board. A side that is not stated is 0.
  std::string blank;   // One more sign for the blank.
  std::string column;  // The board's field, by name or by number.
  bool pairs = false;
  bool is_goal = false;  // Whether the input is a goal, which may then be labelled as one.
  // Whether a row that repeats tiles may still belong to the same board. A grid then ends when it
  // has the cells of `size`, or else of `goal_size`.
  bool may_repeat = false;
  Size goal_size;
};

// Passes each record to `take`, in order, and holds only a few. Throws as the source and `take` do.
void ReadRecords(Source& source, const InputOptions& options, Notes& notes, const TakeRecord& take);

// Takes a name in any case, and with any punctuation.
std::optional<StandardGoal> FindGoal(std::string_view name);

// The rest is what the three readers share.

// The shape is `size` as far as it states one, else that of the rows, else a square.
Record MakeBoard(std::span<const Line* const> lines, Size size);
Record ReadBoard(const std::string& text, const InputOptions& options);  // From all of `text`.
Size Combine(Size a, Size b);  // What both state. Throws InvalidBoard if they differ.

// What a name says that a value is. A start is a board that its goal may stand beside.
enum class Role {
  kNone,
  kBoard,
  kBlank,
  kId,
  kStart,
  kGoal,
  kMoves,
  kNotation,
  kMetric,
  kSize,
  kPartPrefix,
  kPartSuffix,
  kPartBound
};
Size SizeIn(std::string_view name, const std::string& text);  // One side, or else WIDTHxHEIGHT.
Role RoleOf(std::string_view name);
// The role of a record's field, counted from 0, of which --column may have the last word.
Role RoleOf(std::string_view name, size_t index, const InputOptions& options);

// A value in a JSON object, or in a row of a table. An array is its JSON text.
struct Field {
  std::string_view name;
  Role role = Role::kNone;
  std::string text;
  bool is_number = false;
};
Record MakeRecord(std::span<const Field> fields, uint64_t line, InputOptions options);

struct Reader {
  Source& source;
  const InputOptions& options;
  Notes& notes;
  std::function<void(Record, Role)> take;  // The role is kStart, kGoal or kNone.
};

// Plain text is read up to where another format starts. The others are then read to the end.
void ReadText(const Reader& reader);
bool StartsJson(Source& source);
void ReadJson(const Reader& reader);
bool StartsTable(Source& source, const InputOptions& options);
void ReadTable(const Reader& reader);
int FindBoardColumn(std::string_view line, InputOptions options);  // For --column; 0 for none.

}  // namespace puzzle::cli
