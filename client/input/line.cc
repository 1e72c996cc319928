#include "client/input/line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace puzzle::cli {
namespace {

using enum Cell::Kind;

constexpr size_t kNone = std::string::npos;
constexpr std::string_view kSpaces = " \"'`\f\x1A";
constexpr std::string_view kSeparators = ",\t;|/";

bool IsAnyOf(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }
bool IsInWord(char c) { return !IsAnyOf(c, kSpaces) && !IsAnyOf(c, kSeparators); }

// Takes a line's text. Comments are dropped, and brackets become spaces.
void Cut(LineReader& reader, Line& line) {
  Source& source = reader.source;
  std::string& text = line.text;
  bool is_cut_off = false;  // Whether an opening bracket would start the next line.
  char last = ' ';
  for (size_t at = 0;; ++at) {
    char c = source.At(at);
    if (c == '#' ||
        (c == '/' && (at == 0 || IsAnyOf(text.back(), " \t")) && source.At(at + 1) == '/')) {
      const std::string_view rest = source.Line(at + 1);
      const std::string_view word = rest.substr(0, rest.find_first_of(" ,;\t"));
      const bool may_be_blank = c == '#' && std::ranges::none_of(rest, [](char r) {
                                  return absl::ascii_isalpha(r) && !absl::ascii_isxdigit(r);
                                });
      const bool is_spreadsheet_error =
          word == "N/A" ||
          (word.size() > 3 && absl::ascii_isupper(word[1]) && IsAnyOf(word.back(), "!?"));
      if (!is_spreadsheet_error && !(may_be_blank && reader.blank == "#")) {
        line.hides_cells = may_be_blank;
        line.is_ignored = true;
        c = source.At(at += rest.size() + 1);
      }
    }
    const bool opens = IsAnyOf(c, "[({");
    const bool closes = IsAnyOf(c, "])}");
    if (opens && is_cut_off) return source.Skip(at);
    // After a comma, an array goes on in the next line.
    if (c == '\n' && !(reader.is_innermost && last == ',' && source.Has(at)))
      return source.Skip(at + 1);
    if (!absl::ascii_isspace(c)) last = c;
    is_cut_off |= closes || c == '\n';
    line.ends_board |= closes && !reader.is_innermost;
    line.is_ignored |= opens || closes;
    if (opens || closes) reader.is_innermost = opens;
    text += opens || closes || c == '\n' ? ' ' : c;
  }
}

Cell MakeCell(std::string_view text, uint32_t begin, uint32_t end, std::string_view blank) {
  constexpr std::array kBlanks = {"-1",  "blank", "empty", "space", "null",
                                  "nil", "none",  "nan",   "na"};
  const std::string_view word = text.substr(begin, end - begin);
  const auto cell = [&](Cell::Kind kind, uint32_t value = 0) {
    return Cell{kind, ' ', value, begin, end};
  };
  if (word == blank) return cell(kBlank);
  if (const std::optional<uint32_t> number = ParseNumber(word)) return cell(kNumber, *number);
  const std::string lower = absl::AsciiStrToLower({word.data(), word.size()});
  if (word.size() == 1 && absl::ascii_isxdigit(word[0])) return cell(kLetter, lower[0] - 'a' + 10);
  const bool is_sign = IsAnyOf(lower[0], "x_-.*?o") && lower.find_first_not_of(lower[0]) == kNone;
  return cell(is_sign || std::ranges::count(kBlanks, lower) > 0 ? kBlank : kWord);
}

// Splits the text from `at` on. Any two separators but spaces have an empty field between them.
void SplitCells(Line& line, uint32_t at, std::string_view blank) {
  const std::string_view text = line.text;
  line.cells.reserve(std::min(text.size() / 2 + 1, kMaxCellsInLine));
  char before = ' ';
  bool has_weak_separator = false;
  const auto add = [&](Cell cell) {
    has_weak_separator |= !line.cells.empty() && IsAnyOf(before, " ,\t");
    line.cells.emplace_back(cell).separator = std::exchange(before, ' ');
  };
  while (at < text.size() && line.cells.size() <= kMaxCellsInLine) {
    const uint32_t begin = at++;
    if (IsInWord(text[begin])) {
      while (at < text.size() && IsInWord(text[at])) ++at;
      add(MakeCell(text, begin, at, blank));
    } else if (IsAnyOf(text[begin], kSeparators)) {
      if (before != ' ' || line.cells.empty()) add({.begin = begin, .end = begin});
      before = text[begin];
    }
  }
  if (at < text.size()) add({.kind = kNumber});  // So that the line is not taken for empty.
  if (before != ' ') add({.begin = at, .end = at});
  // Semicolons and bars separate the rows if nothing else does, and weaker signs the cells.
  const std::string_view row_signs = has_weak_separator && !IsAnyOf('/', text) ? ";|" : "/";
  bool is_counted = false;
  for (Cell& cell : line.cells) {
    if (IsAnyOf(cell.separator, row_signs)) cell.separator = '/';
    is_counted &= cell.separator != '/';
    line.filled += !cell.empty();
    line.rows += !cell.empty() && !std::exchange(is_counted, true);
  }
}

// Each word is a row of one-character cells, if it stands alone in its row: "413/726/058", or if
// the words make a square and cannot all be tiles: "413 726 058".
std::vector<Cell> Unpack(const Line& line, std::string_view blank) {
  const bool is_square =
      line.rows == 1 && std::ranges::any_of(line.cells, [&](const Cell& cell) {
        return cell.kind == kWord || cell.value > uint32_t{kMaxSide} * line.filled;
      });
  std::vector<Cell> packed;
  for (const Cell& word : line.cells) {
    const bool has_prefix =
        word.end - word.begin == kMaxPackedCells + 2 && line.text[word.begin + 1] == 'x';
    const uint32_t begin = word.begin + (has_prefix ? 2 : 0);
    const int length = word.end - begin;
    const bool fits =
        line.filled == line.rows || (is_square && length == line.filled && length > 2);
    if (length == 1 || length > kMaxPackedCells || (length > 0 && !fits)) return {};
    for (uint32_t at = begin; at < word.end; ++at) {
      packed.emplace_back(MakeCell(line.text, at, at + 1, blank)).separator =
          at == begin ? '/' : ' ';
      if (packed.back().kind == kWord) return {};
    }
  }
  return packed;
}

// Reads the label and the size, and returns where the cells begin. No label may hide a board.
size_t ReadLabel(Line& line) {
  const size_t colon = IsAnyOf(':', line.text) ? line.text.rfind(':') : line.text.rfind('=');
  if (colon == kNone) return 0;
  std::string label(absl::StripAsciiWhitespace(line.text.substr(0, colon)));
  const size_t last_word = label.find_last_of(" \t:\"") + 1;
  const Size size = ParseSize(label.substr(last_word));
  if (size != Size{}) label.erase(last_word);
  if (std::ranges::count_if(label, absl::ascii_isdigit) >= kCellsOf3x3 - 1) return 0;
  line.label = label.erase(label.find_last_not_of(" \t:") + 1);
  line.size = size;
  return colon + 1;
}

bool IsTitle(const Line& line) {
  constexpr int kDigitsOfAYear = 4;
  int digits = 0;
  for (const char c : line.text) {
    if ((digits = absl::ascii_isdigit(c) ? digits + 1 : 0) > kDigitsOfAYear) return false;
  }
  const int words = std::ranges::count_if(line.cells, [&](const Cell& cell) {
    return cell.kind == kWord && !absl::ascii_isdigit(line.text[cell.begin]);
  });
  return words > 0 && 2 * words >= line.filled && line.packed.empty();
}

// Replaces what word processors and drawn tables use with the ASCII that it stands for.
void Simplify(std::string& text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) return;
  absl::StrReplaceAll(
      {{"\u200B", ""}, {"\u00A0", " "}, {"\u202F", " "}, {"\u3000", " "}, {"“", " "},
       {"”", " "},     {"‘", " "},      {"’", " "},      {"×", "x"},      {"–", "-"},
       {"—", "-"},     {"−", "-"},      {"·", "."},      {"□", "_"},      {"│", "|"},
       {"┃", "|"},     {"║", "|"},      {"─", "-"},      {"━", "-"},      {"═", "="}},
      &text);
}

}  // namespace

Line LineReader::Next() {
  Line line{.number = source.line()};
  Cut(*this, line);
  Simplify(line.text);
  const auto has = [&](const char* part) { return line.text.find(part) != kNone; };
  const bool is_rule = std::ranges::none_of(line.text, absl::ascii_isalnum) &&
                       (has("---") || has("==") || has("-+"));
  if (!is_rule) SplitCells(line, ReadLabel(line), blank);
  line.packed = Unpack(line, blank);
  line.is_title = IsTitle(line);
  line.is_ignored = is_rule || (line.is_ignored && line.IsEmpty());
  return line;
}

Size ParseSize(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  const auto width = ParseNumber(text.substr(0, cross));
  const auto height = ParseNumber(text.substr(cross + 1));
  return cross != kNone && width && height ? Size(*width, *height) : Size{};
}

std::optional<uint32_t> ParseNumber(std::string_view word) {
  constexpr double kHuge = 999'999'999;  // Stands for any number that is larger.
  if (word.empty() || !absl::ascii_isdigit(word[0])) return std::nullopt;
  double value = kHuge;
  const auto format = IsAnyOf('.', word) ? std::chars_format::general : std::chars_format::fixed;
  const bool is_read = std::from_chars(word.begin(), word.end(), value, format).ptr == word.end();
  return is_read && value == std::floor(value) ? std::optional<uint32_t>(std::min(value, kHuge))
                                               : std::nullopt;
}

}  // namespace puzzle::cli
