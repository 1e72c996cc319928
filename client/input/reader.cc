#include "client/input/reader.h"

#include <absl/strings/ascii.h>

#include <unordered_map>

#include "client/failure.h"

namespace puzzle::cli {
namespace {

using enum Role;

// The name in lower case, without spaces and punctuation.
std::string Plain(std::string_view name) {
  std::string word = absl::AsciiStrToLower({name.data(), name.size()});
  std::erase_if(word, [](char c) { return absl::ascii_isspace(c) || absl::ascii_ispunct(c); });
  return word;
}

// Reads the field that is named as the board. Of several or none, only one may look like one.
Record Choose(std::span<const Field> fields, const InputOptions& options, const Field*& chosen) {
  const int named = std::ranges::count(fields, kBoard, &Field::role);
  if (named == 0 && !options.column.empty()) return Fault(0, "it lacks the field of --column");
  Record record = Fault(0, R"(no field holds a board, such as "board": "1 0 3/4 2 5/7 8 6")");
  for (const Field& field : fields) {
    if (field.role != (named > 0 ? kBoard : kNone)) continue;
    Record other = ReadBoard(field.text, options);
    const bool is_certain = named == 1 || (!other.board && field.name == "board");
    if (!is_certain && !other.board && (named > 0 || !MayHoldBoard(field.text))) continue;
    if (chosen != nullptr) return Fault(0, "two fields could be the board; name one with --column");
    chosen = &field;
    record = std::move(other);
    if (is_certain) break;
    record.notes.push_back("read as the board: " + Quote(field.name));
  }
  return record;
}

GivenGoal ReadGoal(const std::string& text, Size size, const InputOptions& options) {
  if (const std::optional<StandardGoal> standard = FindGoal(text)) return *standard;
  const Record record = ReadBoard(text, {size, options.blank});
  if (const auto goal = AsGoal(record)) return *goal;
  throw InvalidBoard("in the goal, " + record.fault);
}

Record ReadFields(std::span<const Field> fields, InputOptions& options) try {
  for (const Field& field : fields) {
    if (field.role == kSize) options.size = Combine(options.size, SizeIn(field.name, field.text));
  }
  const Field* board = nullptr;
  Record record = Choose(fields, options, board);
  // This program's own output starts with `line`, and has no other field that could matter.
  const bool is_own_output = !fields.empty() && fields[0].name == "line";
  const std::optional<Board>& shown = record.board ? record.board : record.repeating_board;
  const std::optional<Size> size = shown ? std::optional(shown->size()) : std::nullopt;
  std::string ignored;
  for (const Field& field : fields) {
    if (field.role == kMoves) record.moves = field.text;
    if (field.role == kPartBound) record.part_lower_bound = ParseNumber(field.text);
    if (field.role == kPartPrefix || field.role == kPartSuffix) {
      record.part = Part::Of(field.role == kPartSuffix, ParseLetters(field.text));
      if (record.part->path.size() < field.text.size())
        return Fault(0, "each move of a part must be U, D, L or R");
    }
    if (!size || &field == board || field.text.empty()) continue;
    if (field.role == kGoal && record.goal) return Fault(0, "two fields hold a goal; keep one");
    if (field.role == kGoal) SetGoal(record, ReadGoal(field.text, *size, options));
    if (field.role == kMetric) record.metric = FindMetric(Plain(field.text));
    if (field.role == kMetric && !record.metric)
      return Fault(0, "the metric must be tiles or slides");
    if (field.role == kNotation) record.notation = FindName<Notation>(kNotationNames, field.text);
    if (field.role == kNotation && !record.notation) return Fault(0, "there is no such notation");
    if (field.role <= kBlank && !is_own_output) ignored += ", " + Quote(field.name);
    // The highest number is the blank's sign, unless it is the blank's cell, counted from 0 or 1.
    const int highest = size->cells() - 1;
    if (field.role != kBlank || !record.board || field.text != std::to_string(highest)) continue;
    if (record.board->blank() >= highest - 1 || !options.blank.empty()) continue;
    options.blank = field.text;
    return ReadFields(fields, options);
  }
  if (!ignored.empty()) record.notes.push_back("ignored fields:" + ignored.substr(1, 200));
  return record;
} catch (const InvalidBoard& invalid) {
  return Fault(0, invalid.what());
}

}  // namespace

std::optional<StandardGoal> FindGoal(std::string_view name) {
  const auto* found = std::ranges::find(kGoalNames, Plain(name), Plain);
  if (found == kGoalNames.end()) return std::nullopt;
  return static_cast<StandardGoal>(found - kGoalNames.begin());
}

Size SizeIn(std::string_view name, const std::string& text) {
  const std::string word = Plain(name);
  if (word == "width" || word == "cols" || word == "columns") return ParseSize(text + "x0");
  return ParseSize(word == "height" || word == "rows" ? "0x" + text : text);
}

Role RoleOf(std::string_view name) {
  static const std::unordered_map<std::string, Role> roles = {{"id", kId},
                                                              {"board", kBoard},
                                                              {"tiles", kBoard},
                                                              {"state", kBoard},
                                                              {"start", kStart},
                                                              {"grid", kBoard},
                                                              {"puzzle", kBoard},
                                                              {"initial", kStart},
                                                              {"goal", kGoal},
                                                              {"target", kGoal},
                                                              {"moves", kMoves},
                                                              {"notation", kNotation},
                                                              {"width", kSize},
                                                              {"cols", kSize},
                                                              {"columns", kSize},
                                                              {"height", kSize},
                                                              {"rows", kSize},
                                                              {"size", kSize},
                                                              {"blank", kBlank},
                                                              {"finalstate", kGoal},
                                                              {"metric", kMetric},
                                                              {"partprefix", kPartPrefix},
                                                              {"partsuffix", kPartSuffix},
                                                              {"partlowerbound", kPartBound}};
  const std::string word = Plain(name);
  for (const std::string_view suffix : {"", "state", "board", "configuration"}) {
    const auto found = roles.find(word.substr(0, word.rfind(suffix)));
    if (found != roles.end() && word.ends_with(suffix)) return found->second;
  }
  return kNone;
}

Role RoleOf(std::string_view name, size_t index, const InputOptions& options) {
  const Role role = RoleOf(name);
  if (options.column.empty()) return role == kStart ? kBoard : role;
  const std::optional<uint32_t> number = ParseNumber(options.column);
  if (number ? number == index + 1 : Plain(name) == Plain(options.column)) return kBoard;
  return role == kBoard || role == kStart ? kNone : role;
}

Record MakeRecord(std::span<const Field> fields, uint64_t line, InputOptions options) {
  Record record = ReadFields(fields, options);
  record.line = line;
  if (const auto id = std::ranges::find(fields, kId, &Field::role); id != fields.end()) {
    record.id = id->text;
    record.id_is_number = id->is_number && absl::ascii_isdigit(id->text.back());
  }
  return record;
}

void ReadRecords(Source& source, const InputOptions& options, Notes& notes,
                 const TakeRecord& take) {
  std::optional<Record> start;  // Until it is known whether its goal follows.
  std::optional<Record> goal;   // One that came before the boards, and is theirs.
  bool has_boards = false;
  const auto give = [&](Record record, const Record* to) {
    if (const auto read = to ? AsGoal(*to) : std::nullopt) {
      SetGoal(record, *read);
    } else if (to) {
      record = {to->line, {}, "in the goal, " + to->fault, record.id};
    }
    take(std::move(record));
  };
  const auto pair = [&](Record record, Role role) {
    if (options.pairs && role == kNone) role = start ? kGoal : kStart;
    const bool is_goal = role == kGoal && !options.is_goal;
    // The notes are about the cells as a board's, and a goal's * may mean something else.
    if (is_goal && record.pattern && record.pattern->allows_repeats()) record.notes.clear();
    for (const std::string& note : record.notes) notes.Add(record.line, note);
    if (start && is_goal) return give(*std::exchange(start, std::nullopt), &record);
    if (start) take(*std::exchange(start, std::nullopt));
    has_boards |= !is_goal;
    if (!is_goal && role == kStart && !goal) return void(start = std::move(record));
    if (!is_goal) return give(std::move(record), goal ? &*goal : nullptr);
    if (has_boards && !goal) return take(Fault(record.line, "this goal has no start; try --pairs"));
    notes.Add(goal.emplace(record).line, "read as the goal of the boards below it");
  };
  const Reader reader{source, options, notes, pair};
  ReadText(reader);
  if (source.Has(0)) StartsJson(source) ? ReadJson(reader) : ReadTable(reader);
  if (start) take(options.pairs ? Fault(start->line, "no goal follows this board") : *start);
}

}  // namespace puzzle::cli
