// Reads records from CSV and TSV with a header, and from any table whose board --column names.
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <csv.h>

#include <cmath>

#include "client/failure.h"
#include "client/input/reader.h"

namespace puzzle::cli {
namespace {

using Row = std::vector<std::string>;

constexpr size_t kMaxHeaderBytes = 1 << 20;
constexpr int kColumnsTried = 6;

struct Layout {
  char delimiter;
  size_t board;  // The board's first column.
  Row header;    // Empty without one.
};

// Nothing if a quote is not closed or, with CSV_STRICT, is misplaced.
std::optional<Row> Split(std::string_view text, char delimiter, unsigned char strictness = 0) {
  const auto add = [](void* field, size_t size, void* row) {
    static_cast<Row*>(row)->emplace_back(size > 0 ? static_cast<const char*>(field) : "", size);
  };
  Row row;
  csv_parser parser;
  csv_init(&parser, strictness);
  csv_set_delim(&parser, delimiter);
  bool is_read = csv_parse(&parser, text.data(), text.size(), add, nullptr, &row) == text.size();
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  is_read &= csv_fini(&parser, add, nullptr, &row) == 0;
  csv_free(&parser);
  if (delimiter == ' ') std::erase(row, "");
  return is_read ? std::optional(std::move(row)) : std::nullopt;
}

// Joins a board that has a column for each cell into its first column. Returns how many it had.
size_t JoinBoard(Row& row, size_t column, Size size) {
  const auto is_long = [](const std::string& field) { return field.size() > 4; };  // For a cell.
  const auto first = row.begin() + std::min(column, row.size());
  const int cells = std::find_if(first, row.end(), is_long) - first;
  const int side = std::max<int>(3, std::sqrt(cells));
  const int span = size.cells() > 0 ? size.cells() : side * side;
  if (cells < span) return 1;
  *first = absl::StrJoin(first, first + span, ",");
  row.erase(first + 1, first + span);
  return span;
}

bool IsData(const std::string& text) { return absl::ascii_isdigit(text[0]) || MayHoldBoard(text); }

// The layout of a table whose first row is `line`: a header or, with --column N, a record.
std::optional<Layout> FindLayout(std::string_view line, const InputOptions& options) {
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    Row row = Split(line.starts_with('#') ? "" : line, delimiter).value_or(Row());
    const bool is_from_pandas = row.size() > kCellsOf3x3 && row[0] + ',' + row[1] + row[2] == ",01";
    if (is_from_pandas) return Layout{delimiter, 1, row};  // It numbers a column for each cell.
    size_t board = 0;
    while (board < row.size() && RoleOf(row[board], board, options) != Role::kBoard) ++board;
    if (board == row.size() || (row.size() == 1 && delimiter != ' ')) continue;
    // A lone word is a title. So are words between spaces, unless --column names one.
    const bool is_numbered = ParseNumber(options.column).has_value();
    const bool is_prose = delimiter == ' ' && (options.column.empty() || is_numbered);
    const bool is_title = is_prose || row.size() - std::ranges::count(row, "") < 2;
    if (!is_title && std::ranges::none_of(row, IsData)) return Layout{delimiter, board, row};
    JoinBoard(row, board, options.size);
    const auto found = is_numbered ? ReadBoard(row[board], options).board : std::nullopt;
    if (found && found->size().cells() > 4) return Layout{delimiter, board};
  }
  return std::nullopt;
}

// Takes the next row. A field in quotes may hold a grid, so the row may have several lines.
std::optional<Row> TakeRow(Source& source, char delimiter) {
  std::string text(source.Line());
  std::optional<Row> row = Split(text, delimiter);
  for (int i = 0; !row && i < 2 * kMaxSide && std::ranges::count(text, '"') % 2 == 1; ++i) {
    text.append("\n").append(source.Line(text.size()));
  }
  if (!row) row = Split(text, delimiter, CSV_STRICT);
  source.Skip((row ? text.size() : source.Line().size()) + 1);
  return row;
}

Record ReadRow(Row row, uint64_t line, const Layout& layout, const InputOptions& options) {
  Row names = layout.header;
  const auto after = row.size() == names.size() ? names.begin() + layout.board + 1 : names.end();
  const size_t span = JoinBoard(row, layout.board, options.size);
  if (after != names.end()) names.erase(after, after + span - 1);
  while (row.size() > names.size() && row.back().empty()) row.pop_back();
  const bool fits = names.empty() || row.size() == names.size();
  names.resize(row.size(), "unnamed");
  std::vector<Field> fields;
  for (size_t i = 0; i < row.size(); ++i) {
    const bool is_escaped = row[i].starts_with('\'') && LooksLikeFormula(row[i]);
    const Role role = i == layout.board ? Role::kBoard : RoleOf(names[i], i, options);
    fields.push_back({names[i], role, row[i].substr(is_escaped)});
  }
  Record record = MakeRecord(fields, line, options);
  return fits ? record : Record{line, {}, "its number of fields is not the header's", record.id};
}

}  // namespace

bool StartsTable(Source& source, const InputOptions& options) {
  return FindLayout(source.Line(0, kMaxHeaderBytes), options).has_value();
}

int FindBoardColumn(std::string_view line, InputOptions options) {
  for (int column = 1; column <= kColumnsTried; ++column) {
    options.column = std::to_string(column);
    const std::optional<Layout> layout = FindLayout(line, options);
    if (layout && layout->header.empty()) return column;
  }
  return 0;
}

void ReadTable(const Reader& reader) {
  Source& source = reader.source;
  Layout layout = *FindLayout(source.Line(0, kMaxHeaderBytes), reader.options);
  while (source.Has(0)) {
    const uint64_t line = source.line();
    const std::string_view text = source.Line();
    const size_t end = text.size();
    // Files that were joined have several headers.
    const bool has_name = !layout.header.empty() && text.find(layout.header[layout.board]) < end;
    const auto found = has_name ? FindLayout(text, reader.options) : std::nullopt;
    const bool is_header = found && !found->header.empty();
    if (is_header) layout = *found;
    if (is_header && layout.header[layout.board] == "0") reader.notes.Add(line, "read as a header");
    if (is_header || text.starts_with("# ") || std::ranges::none_of(text, absl::ascii_isalnum)) {
      source.Skip(end + 1);
    } else if (std::optional<Row> row = TakeRow(source, layout.delimiter)) {
      reader.take(ReadRow(std::move(*row), line, layout, reader.options), Role::kNone);
    } else {
      reader.take(Fault(line, "a quote is not closed"), Role::kNone);
    }
  }
}

}  // namespace puzzle::cli
