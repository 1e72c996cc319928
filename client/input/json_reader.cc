// Reads records from JSON and JSON Lines. An outer array of any length streams.
#include <absl/strings/ascii.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/writer.h>

#include "client/failure.h"
#include "client/input/reader.h"

namespace puzzle::cli {
namespace {

using enum Role;
using rapidjson::Value, std::ranges::any_of, std::ranges::count;

constexpr unsigned kFlags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNanAndInfFlag |
                            rapidjson::kParseTrailingCommasFlag | rapidjson::kParseCommentsFlag;
constexpr size_t kMaxOffset = 256;  // How far the start of JSON is looked for.

// RapidJSON's view of a source, which stays at its position. It ends where values nest too deep.
struct Stream {
  using Ch = char;
  static constexpr int kMaxDepth = 32;

  char Peek() const { return depth < kMaxDepth && source.Has(used) ? source.At(used) : '\0'; }
  char Take() {
    const char c = Peek();
    is_in_string ^= c == '"' && !is_escaped;
    is_escaped = c == '\\' && !is_escaped;
    if (!is_in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    ++used;
    return c;
  }
  size_t Tell() const { return used; }
  static char* PutBegin() { return nullptr; }
  static void Put(char /*unused*/) {}
  static size_t PutEnd(char* /*unused*/) { return 0; }

  Source& source;
  rapidjson::Document tree;
  size_t used = 0;
  int depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;
};

std::span<const Value> Elements(const Value& value) {
  return value.IsArray() ? std::span(value.Begin(), value.End()) : std::span(&value, 1);
}

bool HasObjects(const Value& value) {
  return value.IsObject() || (value.IsArray() && any_of(Elements(value), HasObjects));
}

std::string TextOf(const Value& value) {
  if (value.IsString()) return {value.GetString(), value.GetStringLength()};
  if (value.IsNull() || HasObjects(value)) return value.IsNull() ? "" : "object";
  rapidjson::StringBuffer text;
  rapidjson::Writer writer(text);
  value.Accept(writer);
  return text.GetString();
}

// Whether `value` is a record, a list of boards, or holds either.
bool HoldsRecords(const Value& value, const InputOptions& options) {
  for (size_t i = 0; value.IsObject() && i < value.MemberCount(); ++i) {
    const auto& [name, item] = value.MemberBegin()[i];
    if (RoleOf(name.GetString(), i, options) == kBoard || HoldsRecords(item, options)) return true;
  }
  const auto is_record = [&](const Value& element) {
    if (HasObjects(element) || element.IsNumber()) return HoldsRecords(element, options);
    const std::optional<Board> board = ReadBoard(TextOf(element), options).board;
    return board && board->size().cells() > 4;  // Four cells are more likely a row.
  };
  return value.IsArray() && any_of(Elements(value), is_record);
}

// Reads a record, or else the records within it. Those inherit the `outer` fields.
void Read(const Value& value, std::span<const Field> outer, const Reader& reader) {
  const InputOptions& options = reader.options;
  std::vector<Field> fields;
  if (!value.IsObject()) fields.push_back({"board", kBoard, TextOf(value)});
  const size_t members = value.IsObject() ? value.MemberCount() : 0;
  for (size_t i = 0; i < members; ++i) {
    const auto& [name, item] = value.MemberBegin()[i];
    const Role role = item.IsNull() ? kNone : RoleOf(name.GetString(), i, options);
    fields.push_back({name.GetString(), role, TextOf(item), item.IsNumber()});
  }
  const auto is_new = [&](const Field& f) { return count(fields, f.role, &Field::role) == 0; };
  std::ranges::copy_if(outer, std::back_inserter(fields), is_new);
  Record record = MakeRecord(fields, reader.source.line(), options);
  const bool is_named = count(fields, kBoard, &Field::role) > 0;
  const Role role = is_named ? kBoard : kNone;
  std::vector<const Value*> holders;
  int bare_lists = 0;  // Two may be starts and their goals.
  for (size_t i = 0; i < members && !record.board; ++i) {
    const Value& item = value.MemberBegin()[i].value;
    const bool may_hold = !is_named || HasObjects(item) || !options.column.empty();
    if (!may_hold || fields[i].role != role || !HoldsRecords(item, options)) continue;
    holders.push_back(&item);
    bare_lists += !HasObjects(item);
    fields[i].text.clear();
  }
  if (bare_lists > 1) record.fault = "several fields list boards; name one with --column";
  if (bare_lists > 1 || holders.empty()) return reader.take(std::move(record), kNone);
  std::erase_if(fields, [&](const Field& field) {
    if (field.role >= kBlank && (is_named || field.role != kId)) return false;
    if (!field.text.empty()) reader.notes.Add(record.line, "ignored fields: " + Quote(field.name));
    return true;
  });
  for (const Value* holder : holders) {
    for (const Value& inner : Elements(*holder)) Read(inner, fields, reader);
  }
}

// The offset of the first byte from `at` on that is not in `skipped`.
size_t Pass(Source& source, size_t at, std::string_view skipped) {
  while (at < kMaxOffset && source.Has(at) && skipped.find(source.At(at)) != skipped.npos) ++at;
  return at;
}

}  // namespace

// Arrays of numbers are plain text too, so this looks for an object, or a board in a string.
bool StartsJson(Source& source) {
  const size_t start = Pass(source, 0, " \t");
  const size_t at = source.At(start) == '[' ? Pass(source, start, "[ \t\n") : start;
  if (source.At(at) == '{') return source.At(Pass(source, at + 1, " \t\n")) == '"';
  if (at == start || source.At(at) != '"') return false;
  const std::string_view rest = source.Line(at + 1, kMaxOffset);
  return MayHoldBoard(rest.substr(0, rest.find('"'))) || rest.find('/') < rest.find('"');
}

void ReadJson(const Reader& reader) {
  Source& source = reader.source;
  for (size_t column = 0; source.Has(0);) {
    const char c = source.At(0);
    if (c == '#' || c == '`' || (c == '/' && source.At(1) == '/')) {
      source.Skip(source.Line().size());
    } else if (absl::ascii_isspace(c) || c == ',' || c == ']' || (c == '[' && StartsJson(source))) {
      source.Skip(1);
      column = c == '\n' ? 0 : column + 1;
    } else if (Stream stream{source}; !stream.tree.ParseStream<kFlags>(stream).HasParseError()) {
      Read(stream.tree, {}, reader);
      source.Skip(stream.used);
    } else {
      const char* why = GetParseError_En(stream.tree.GetParseError());
      reader.take(Fault(source.line(), fmt::format("the rest is not JSON: {}", why)), kNone);
      // The record's other lines are indented further, or start with a key or a closing brace.
      for (size_t at = 0; source.Skip(source.Line().size() + 1), source.Has(0);) {
        const char first = source.At(at = Pass(source, 0, " \t"));
        if (at <= column && first != '}' && (first != '"' || c != '{')) break;
      }
      column = 0;
    }
  }
}

}  // namespace puzzle::cli
