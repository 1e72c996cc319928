#include "client/input/reader.h"

#include <absl/strings/ascii.h>

#include <unordered_map>

#include "client/failure.h"
#include "client/input/board_text.h"

namespace puzzle::cli {
namespace {

using enum Role;

// The name in lower case, without spaces and punctuation.
std::string Plain(std::string_view name) {
  std::string word = absl::AsciiStrToLower({name.data(), name.size()});
  std::erase_if(word, [](char c) { return absl::ascii_isspace(c) || absl::ascii_ispunct(c); });
  return word;
}

// Reads the field that is named as the board. Of several or none, only one may hold a board.
Record ChooseBoard(std::span<const Field> fields, const InputOptions& options,
                   const Field*& chosen) {
  const int named = std::ranges::count(fields, kBoard, &Field::role);
  if (named == 0 && !options.column.empty()) return Fault(0, "it lacks the field of --column");
  Record record = Fault(0, R"(no field holds a board, such as "board": "1 0 3/4 2 5/7 8 6")");
  for (const Field& field : fields) {
    if (field.role != (named > 0 ? kBoard : kNone)) continue;
    Record other = ReadBoard(field.text, options);
    const bool is_certain = named == 1 || (!other.board && field.name == "board");
    if (!is_certain && (!other.board || other.board->tiles().size() == 1)) continue;
    if (record.board) return Fault(0, "two fields could be the board; name one with --column");
    chosen = &field;
    record = std::move(other);
    if (is_certain) break;
    record.notes.push_back("read as the board: " + Quote(field.name));
  }
  return record;
}

Goal ReadGoal(const std::string& text, const Record& record, const InputOptions& options) {
  if (const auto standard = FindName<StandardGoal>(kGoalNames, Plain(text))) return *standard;
  const Record goal = ReadBoard(text, {record.board->size(), options.blank});
  if (!goal.board) throw InvalidBoard("in the goal, " + goal.fault);
  if (record.goal) throw InvalidBoard("two fields hold a goal; keep one");
  return *goal.board;
}

Record ReadFields(std::span<const Field> fields, InputOptions& options) {
  for (const auto& [name, role, text, is_number] : fields) {
    if (role == kWidth) options.size = Combine(options.size, ParseSize(text + "x0"));
    if (role == kHeight) options.size = Combine(options.size, ParseSize("0x" + text));
    if (role == kSize) options.size = Combine(options.size, ParseSize(text));
  }
  const Field* board = nullptr;
  Record record = ChooseBoard(fields, options, board);
  // This program's own output starts with `line`, and has no other field that could matter.
  const bool is_own_output = !fields.empty() && fields[0].name == "line";
  std::string ignored;
  for (const Field& field : fields) {
    if (field.role == kMoves) record.moves = field.text;
    if (!record.board || &field == board || field.text.empty()) continue;
    if (field.role == kGoal) record.goal = ReadGoal(field.text, record, options);
    if (field.role == kNotation) record.notation = FindName<Notation>(kNotationNames, field.text);
    if (field.role == kNotation && !record.notation) return Fault(0, "there is no such notation");
    if (field.role <= kBoard && !is_own_output) ignored += ", " + Quote(field.name);
    // The highest number is the blank's sign, unless it is the blank's cell, counted from 0 or 1.
    const int highest = record.board->size().cells() - 1;
    if (field.name != "blank" || field.text != std::to_string(highest)) continue;
    if (record.board->blank() >= highest - 1 || !options.blank.empty()) continue;
    options.blank = field.text;
    return ReadFields(fields, options);
  }
  if (!ignored.empty()) record.notes.push_back("ignored fields:" + ignored.substr(1, 200));
  return record;
}

}  // namespace

Role RoleOf(std::string_view name) {
  static const std::unordered_map<std::string, Role> roles = {
      {"id", kId},       {"board", kBoard}, {"tiles", kBoard},   {"state", kBoard},
      {"start", kStart}, {"grid", kBoard},  {"puzzle", kBoard},  {"initial", kStart},
      {"goal", kGoal},   {"target", kGoal}, {"moves", kMoves},   {"notation", kNotation},
      {"width", kWidth}, {"cols", kWidth},  {"columns", kWidth}, {"height", kHeight},
      {"rows", kHeight}, {"size", kSize}};
  std::string word = Plain(name);
  if (word.ends_with("state") && word != "state") word.erase(word.rfind("state"));
  const auto found = roles.find(word);
  return found == roles.end() ? kNone : found->second;
}

Role RoleOf(std::string_view name, size_t index, const InputOptions& options) {
  const Role role = RoleOf(name);
  if (options.column.empty()) return role == kStart ? kBoard : role;
  const std::optional<uint32_t> number = ParseNumber(options.column);
  if (number ? number == index + 1 : Plain(name) == Plain(options.column)) return kBoard;
  return role == kBoard || role == kStart ? kNone : role;
}

Record MakeRecord(std::span<const Field> fields, uint64_t line, InputOptions options) {
  Record record;
  try {
    record = ReadFields(fields, options);
  } catch (const InvalidBoard& invalid) {
    record.fault = invalid.what();
  }
  record.line = line;
  if (const auto id = std::ranges::find(fields, kId, &Field::role); id != fields.end()) {
    record.id = id->text;
    record.id_is_number = id->is_number && absl::ascii_isdigit(id->text.back());
  }
  return record;
}

void ReadRecords(Source& source, const InputOptions& options, Notes& notes,
                 const std::function<void(Record)>& take) {
  std::optional<Record> held;  // A start or a goal, until the other comes.
  Role held_role = kNone;
  const auto release = [&] {
    if (held_role == kGoal) held = Fault(held->line, "this goal has no start; try --pairs");
    if (options.pairs) held = Fault(held->line, "no goal follows this board, as --pairs needs");
    take(*std::exchange(held, std::nullopt));
  };
  const auto pair = [&](Record record, Role role) {
    for (const std::string& note : record.notes) notes.Add(record.line, note);
    if (options.pairs && role != kGoal) role = held && held_role == kStart ? kGoal : kStart;
    if (held && (role == kNone || role == held_role)) release();
    if (role == kNone || options.is_goal) return take(std::move(record));
    held_role = role;
    if (!held) return void(held = std::move(record));
    Record goal = *std::exchange(held, std::nullopt);
    if (role == kGoal) std::swap(record, goal);
    record.goal = goal.board;
    take(goal.board ? record : Record{goal.line, {}, "in the goal, " + goal.fault, record.id});
  };
  const Reader reader{source, options, notes, pair};
  ReadText(reader);
  if (source.Has(0)) StartsJson(source) ? ReadJson(reader) : ReadTable(reader);
  if (held) release();
}

}  // namespace puzzle::cli
