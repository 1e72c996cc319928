#include "client/output/rows.h"

#include <csv.h>
#include <rapidjson/pointer.h>

#include "client/failure.h"

namespace puzzle::cli {
namespace {

// An apostrophe keeps a spreadsheet from computing text. The CSV reader takes it off again.
void AppendText(std::string_view raw, std::string& row) {
  std::string text(LooksLikeFormula(raw) ? 1 : 0, '\'');
  text += Printable(raw, "\t\n");
  if (text.find_first_of(",;\"\t\n") == text.npos && !text.starts_with(' ') &&
      !text.ends_with(' ')) {
    row += text;
    return;
  }
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  row += quoted;
}

// A list of numbers has spaces between them, as moves do. Any other list stays JSON.
void AppendValue(const rapidjson::Value& value, std::string& row) {
  if (value.IsString()) return AppendText({value.GetString(), value.GetStringLength()}, row);
  if (value.IsArray() && (value.Empty() || value[0].IsUint64())) {
    for (const auto& number : value.GetArray()) {
      if (&number != value.Begin()) row += ' ';
      row += fmt::format_int(number.GetUint64()).c_str();
    }
    return;
  }
  rapidjson::StringBuffer text;
  rapidjson::Writer writer(text);
  value.Accept(writer);
  value.IsArray() ? AppendText(text.GetString(), row) : void(row += text.GetString());
}

}  // namespace

RowWriter::RowWriter(Console& console, bool is_csv, const std::vector<Column>& columns)
    : console_(console), is_csv_(is_csv) {
  pointers_.reserve(columns.size());
  std::string header;
  for (const Column& column : columns) {
    AppendText(column.name, header);
    header += &column == &columns.back() ? '\n' : ',';
    pointers_.emplace_back(column.pointer.c_str());
  }
  if (is_csv) console.WriteHeader(header);
}

RowWriter::~RowWriter() = default;

void RowWriter::WritePart(Json& json) {
  if (!is_csv_) console_.Write(json.Take());
}

void RowWriter::Write(Json& json) {
  std::string line = json.Line();
  if (!is_csv_) return console_.Write(line);
  rapidjson::Document object;
  object.ParseInsitu<rapidjson::kParseFullPrecisionFlag>(line.data());
  std::string row;
  for (const rapidjson::Pointer& pointer : pointers_) {
    if (const rapidjson::Value* value = pointer.Get(object)) AppendValue(*value, row);
    row += ',';
  }
  row.back() = '\n';
  console_.Write(row);
}

}  // namespace puzzle::cli
