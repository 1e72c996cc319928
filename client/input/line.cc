#include "client/input/line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <charconv>
#include <cmath>

#include "client/failure.h"

namespace puzzle::cli {
namespace {

using enum Cell::Kind;
using std::ranges::any_of, std::ranges::count, std::ranges::count_if;

constexpr size_t kNone = std::string::npos;
constexpr std::string_view kSeparators = ",\t;|/";

bool IsAnyOf(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }
bool IsInWord(char c) { return !IsAnyOf(c, " \"'`\f\x1A") && !IsAnyOf(c, kSeparators); }

// Whether `rest`, which follows a # or //, is a comment. "#REF!" and "Case #1:" are not.
bool IsComment(std::string_view rest, std::string_view blank, Line& line) {
  constexpr std::array kErrors = {"N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"};
  if (any_of(kErrors, [&](const char* error) { return rest.starts_with(error); })) return false;
  const size_t colon = line.text.empty() ? kNone : rest.find(':');
  if (colon != kNone && ParseNumber(rest.substr(0, colon))) return false;
  const auto is_prose = [](char c) { return absl::ascii_isalpha(c) && !absl::ascii_isxdigit(c); };
  const bool has_words = rest.starts_with('/') || any_of(rest, is_prose);
  line.hides_cells = !has_words && (!line.text.empty() || any_of(rest, absl::ascii_isdigit));
  return has_words || blank != "#";
}

// Takes a line's text. Comments are dropped, and brackets become spaces.
void Cut(LineReader& reader, Line& line) {
  Source& source = reader.source;
  bool is_cut_off = false;  // Whether an opening bracket would start the next line.
  char last = ' ';          // That is not a space.
  for (size_t at = 0;; ++at) {
    char c = source.At(at);
    if (c == '\0' && (source.At(at + 1) == c || source.At(at + 2) == c)) {
      throw UsageError("this is not a text file; save it as UTF-8 text or CSV");
    }
    const bool follows_space = at == 0 || IsAnyOf(line.text.back(), " \t");
    const bool is_mark = c == '#' || (c == '/' && follows_space && source.At(at + 1) == c);
    if (is_mark && IsComment(source.Line(at + 1), reader.blank, line)) {
      line.is_ignored = true;
      c = source.At(at += source.Line(at).size());
    }
    const bool opens = IsAnyOf(c, "[({");
    const bool closes = IsAnyOf(c, "])}");
    if (opens && (is_cut_off || absl::ascii_isalpha(last))) return source.Skip(at);
    // After a comma, an array goes on in the next line.
    const bool goes_on = reader.is_innermost && last == ',' && source.Has(at);
    if (c == '\n' && !goes_on) return source.Skip(at + 1);
    if (!absl::ascii_isspace(c)) last = c;
    is_cut_off |= closes || c == '\n';
    line.ends_board |= closes && !reader.is_innermost;
    line.is_ignored |= opens || closes;
    if (opens || closes) reader.is_innermost = opens;
    line.text += opens || closes || c == '\n' ? ' ' : c;
  }
}

Cell MakeCell(std::string_view text, uint32_t begin, uint32_t end, std::string_view blank) {
  constexpr std::array kBlanks = {"-1", "blank", "empty", "space", "null", "nil", "none", "nan"};
  const std::string_view word = text.substr(begin, end - begin);
  const auto cell = [&](auto kind, uint32_t n = 0) {
    return Cell{kind, false, ' ', n, begin, end};
  };
  if (word == blank) return cell(kBlank);
  if (word == "*") return {kBlank, /*is_star=*/true, ' ', 0, begin, end};
  if (const std::optional<uint32_t> number = ParseNumber(word)) return cell(kNumber, *number);
  const std::string lower = absl::AsciiStrToLower({word.data(), word.size()});
  if (word.size() == 1 && absl::ascii_isxdigit(word[0])) return cell(kLetter, lower[0] - 'a' + 10);
  const bool is_sign = IsAnyOf(lower[0], "x_-.*?o") && lower.find_first_not_of(lower[0]) == kNone;
  return cell(is_sign || count(kBlanks, lower) > 0 ? kBlank : kWord);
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
  if (at < text.size()) add({.kind = kBlank});  // So that the line is not taken for empty.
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
  const auto is_no_tile = [](Cell c) { return c.kind == kWord || c.value > 3 * kMaxSide; };
  const bool may_be_square = line.filled > 2 && line.filled < 5 && any_of(line.cells, is_no_tile);
  std::vector<Cell> packed;
  for (const Cell& word : line.cells) {
    const bool has_0x = word.end - word.begin == kMaxPacked + 2 && line.Text(word)[1] == 'x';
    const uint32_t begin = word.begin + (has_0x ? 2 : 0);
    const int length = word.end - begin;
    const bool fits = line.filled == line.rows || (may_be_square && length == line.filled);
    if (length == 1 || length > kMaxPacked || (length > 0 && !fits)) return {};
    for (uint32_t at = begin; at < word.end; ++at) {
      packed.push_back(MakeCell(line.text, at, at + 1, blank));
      if (at == begin) packed.back().separator = '/';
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
  if (MayHoldBoard(label)) return 0;
  line.label = label.erase(label.find_last_not_of(" \t:") + 1);
  line.size = size;
  return colon + 1;
}

bool IsTitle(const Line& line) {
  const auto is_digit = [](char c, bool /*unused*/) { return absl::ascii_isdigit(c); };
  if (std::ranges::search_n(line.text, 5, true, is_digit)) return false;  // Longer than a year.
  const auto is_word = [&](Cell c) { return c.kind == kWord && !isdigit(line.text[c.begin]); };
  const int words = line.packed.empty() ? count_if(line.cells, is_word) : 0;
  return 2 * words > line.filled || (words == 1 && line.filled == 2);
}

// Replaces what word processors and drawn tables use with the ASCII that it stands for.
void Simplify(std::string& text) {
  const bool has_only_hyphens = text.find_first_of(" ,;|\t") == kNone && text.find("--") == kNone;
  if (has_only_hyphens && count(text, '-') > 1) std::ranges::replace(text, '-', ' ');
  text.erase(std::min(text.size(), text.find(", dtype=")));  // As NumPy prints an array.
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
  const bool is_rule = !any_of(line.text, absl::ascii_isalnum) && (has("---") || has("=="));
  if (!is_rule) SplitCells(line, ReadLabel(line), blank);
  line.packed = Unpack(line, blank);
  line.is_title = IsTitle(line);
  line.is_ignored = is_rule || (line.is_ignored && line.IsEmpty());
  return line;
}

bool MayHoldBoard(std::string_view text) { return count_if(text, absl::ascii_isdigit) >= 8; }

Size ParseSize(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  const auto width = ParseNumber(text.substr(0, cross));
  const auto height = ParseNumber(text.substr(cross + 1));
  const bool is_size = cross != kNone && width && height && std::max(*width, *height) < 10'000;
  return is_size ? Size(*width, *height) : Size{};
}

std::optional<uint32_t> ParseNumber(std::string_view word) {
  constexpr double kHuge = 999'999'999;  // Stands for any number that is larger.
  if (word.empty() || !absl::ascii_isdigit(word[0])) return std::nullopt;
  double value = kHuge;
  using enum std::chars_format;  // "1e2" is a packed row, but "1e+02" is a number.
  const auto format = word.find_first_of(".+") != kNone ? general : fixed;
  const char* end = std::from_chars(word.begin(), word.end(), value, format).ptr;
  if (end != word.end() || value != std::floor(value)) return std::nullopt;
  return std::min(value, kHuge);
}

}  // namespace puzzle::cli
