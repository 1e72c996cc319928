#include "client/input/line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace puzzle::cli {
namespace {

using Kind = Cell::Kind;
using Separator = Cell::Separator;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxCells = 2 * kMaxSide * kMaxSide;  // Leaves room for padding.
constexpr uint64_t kHugeNumber = 999'999'999;          // Stands for any that is larger.
constexpr std::string_view kSigns = "x_-.*?o";
constexpr std::array<std::string_view, 9> kBlankWords = {"-1",  "blank", "empty", "space", "null",
                                                         "nil", "none",  "nan",   "na"};

// Each character's strength as a separator, or -1.
constexpr std::array<int8_t, 256> kSeparators = [] {
  std::array<int8_t, 256> strengths;
  strengths.fill(-1);
  int8_t strength = 0;
  for (const std::string_view characters : {" \"'`\f\v\x1A", ",\t", ";|", "/"}) {
    for (const unsigned char c : characters) strengths[c] = strength;
    ++strength;
  }
  return strengths;
}();

int Strength(char c) { return kSeparators[static_cast<unsigned char>(c)]; }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Replaces what word processors and drawn tables use with the ASCII that it stands for.
void Simplify(std::string& text) {
  if (std::ranges::none_of(text, [](unsigned char c) { return c > 127; })) return;
  absl::StrReplaceAll(
      {{"\uFEFF", ""}, {"\u200B", ""}, {"\u00A0", " "}, {"\u202F", " "}, {"\u3000", " "},
       {"“", " "},     {"”", " "},     {"‘", " "},      {"’", " "},      {"×", "x"},
       {"–", "-"},     {"—", "-"},     {"−", "-"},      {"·", "."},      {"□", "_"},
       {"│", "|"},     {"┃", "|"},     {"║", "|"},      {"─", "-"},      {"━", "-"},
       {"═", "="}},
      &text);
}

// A whole number as a table of floats writes it: "3.0", "3." or "3.000e+00".
std::optional<uint32_t> ParseFloat(std::string_view word) {
  double value = kHugeNumber;
  if (word.find_first_of(".+") == kNone ||
      std::from_chars(word.begin(), word.end(), value).ptr != word.end() ||
      value != std::floor(value)) {
    return std::nullopt;
  }
  return std::min<double>(value, kHugeNumber);
}

std::optional<uint32_t> ParseNumber(std::string_view word) {
  if (word.empty() || !IsDigit(word[0])) return std::nullopt;
  uint64_t value = 0;
  for (const char c : word) {
    if (!IsDigit(c)) return ParseFloat(word);
    value = std::min(kHugeNumber, value * 10 + (c - '0'));
  }
  return value;
}

Cell MakeCell(std::string_view text, uint32_t begin, uint32_t end) {
  Cell cell{.kind = Kind::kWord, .begin = begin, .end = end};
  if (const auto number = ParseNumber(text.substr(begin, end - begin))) {
    cell.kind = Kind::kNumber;
    cell.value = *number;
    return cell;
  }
  const std::string word = absl::AsciiStrToLower({text.data() + begin, end - begin});
  if (word.size() == 1 && word[0] >= 'a' && word[0] <= 'f') {
    cell.kind = Kind::kLetter;
    cell.value = word[0] - 'a' + 10;
  } else if ((kSigns.find(word[0]) != kNone && word.find_first_not_of(word[0]) == kNone) ||
             std::ranges::find(kBlankWords, word) != kBlankWords.end()) {
    cell.kind = Kind::kSign;
  }
  return cell;
}

// Splits text[at...] at separators. Any two but spaces have an empty field between them.
std::vector<Cell> SplitCells(std::string_view text, uint32_t at) {
  std::vector<Cell> cells;
  cells.reserve(std::min(text.size() / 2 + 1, kMaxCells));
  Separator before = Separator::kSpace;
  const auto add = [&](Cell cell) {
    cell.separator = std::exchange(before, Separator::kSpace);
    cells.push_back(cell);
  };
  while (at < text.size() && cells.size() <= kMaxCells) {
    const uint32_t begin = at++;
    const int strength = Strength(text[begin]);
    if (strength < 0) {
      while (at < text.size() && Strength(text[at]) < 0) ++at;
      add(MakeCell(text, begin, at));
    } else if (strength > 0) {
      if (before != Separator::kSpace || cells.empty()) add({.begin = begin, .end = begin});
      before = static_cast<Separator>(strength);
    }
  }
  if (before != Separator::kSpace) add({.begin = at, .end = at});
  return cells;
}

// Slashes part rows. So do semicolons and bars, if something weaker parts the cells between them.
void MarkRows(Line& line) {
  Separator weakest = Separator::kSlash;
  Separator strongest = Separator::kSpace;
  for (size_t i = 1; i < line.cells.size(); ++i) {
    weakest = std::min(weakest, line.cells[i].separator);
    strongest = std::max(strongest, line.cells[i].separator);
  }
  const Separator parting =
      strongest == Separator::kSemicolon && weakest < strongest ? strongest : Separator::kSlash;
  bool counted = false;
  for (Cell& cell : line.cells) {
    cell.starts_row = cell.separator == parting;
    if (cell.starts_row) counted = false;
    if (cell.empty()) continue;
    ++line.filled;
    if (!std::exchange(counted, true)) ++line.rows;
  }
}

// Each word is a row of one-character cells, if it stands alone in its row: "413/726/058", or if
// the words make a square: "413 726 058".
std::vector<Cell> Unpack(const Line& line) {
  const bool alone = line.filled == line.rows;
  if (!alone && (line.rows != 1 || (line.filled != 3 && line.filled != 4))) return {};
  std::vector<Cell> packed;
  for (const Cell& word : line.cells) {
    if (word.empty()) continue;
    const std::string_view text = line.Text(word);
    const bool prefixed = text.size() == Line::kMaxPacked + 2 && (text[1] == 'x' || text[1] == 'X');
    const uint32_t begin = word.begin + (prefixed ? 2 : 0);
    const size_t length = word.end - begin;
    if (length < 2 || length > Line::kMaxPacked ||
        (!alone && std::cmp_not_equal(length, line.filled))) {
      return {};
    }
    packed.reserve(Line::kMaxPacked);
    for (uint32_t at = begin; at < word.end; ++at) {
      packed.push_back(MakeCell(line.text, at, at + 1));
      packed.back().starts_row = at == begin;
      if (packed.back().kind == Kind::kWord) return {};
    }
  }
  return packed;
}

// The number after one of `keys`, as in `"width": 3`; else 0.
int FindField(std::string_view text, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const size_t found = text.find(key);
    if (found == kNone) continue;
    const size_t at = std::min(text.size(), text.find_first_not_of("\"' :=", found + key.size()));
    int value = 0;
    if (std::from_chars(text.begin() + at, text.end(), value).ec == std::errc()) return value;
  }
  return 0;
}

// Reads any label, which may be a size, and returns where the cells begin.
size_t ReadLabel(Line& line) {
  const std::string_view text = line.text;
  if (text.find(':') == kNone) return 0;
  const size_t colon = text.rfind(':');
  line.labelled = true;
  const std::string label = absl::AsciiStrToLower(line.text.substr(0, colon));
  const std::string_view key =
      std::string_view(label).substr(0, label.find_last_not_of(" \"'") + 1);
  line.names_goal =
      key.ends_with("goal") || key.ends_with("goal state") || key.ends_with("goal_state");
  line.fields = {FindField(text, {"width", "columns", "cols"}),
                 FindField(text, {"height", "rows"})};
  const size_t end = text.substr(0, colon).find_last_not_of(' ') + 1;
  size_t begin = end;
  while (begin > 0 && Strength(text[begin - 1]) < 0 && text[begin - 1] != ':') --begin;
  line.size = ParseSize(text.substr(begin, end - begin));
  return colon + 1;
}

// A size needs no colon before its cells, unless it could be a packed row, as "1x3" can.
void ReadLeadingSize(Line& line) {
  if (line.size || !line.packed.empty() || line.filled < 2 || line.cells[0].kind != Kind::kWord ||
      line.cells[1].starts_row) {
    return;
  }
  line.size = ParseSize(line.Text(line.cells[0]));
  if (!line.size) return;
  line.cells.erase(line.cells.begin());
  line.rows = line.filled = 0;
  MarkRows(line);
  line.packed = Unpack(line);
}

}  // namespace

Line::Line(LineText line) : LineText(std::move(line)) {
  Simplify(text);
  cells = SplitCells(text, ReadLabel(*this));
  if (cells.size() > kMaxCells) {
    cells = {};
    fault = "the line has more cells than the largest board, which is 100x100";
  }
  MarkRows(*this);
  packed = Unpack(*this);
  ReadLeadingSize(*this);
}

const Cell& Line::First() const { return *std::ranges::find_if_not(cells, &Cell::empty); }

bool Line::IsTitle() const {
  const int words = std::ranges::count(cells, Kind::kWord, &Cell::kind);
  return words > 0 && 2 * words >= filled && packed.empty();
}

bool Line::IsRule() const {
  return (text.find("---") != kNone || text.find("==") != kNone || text.find("-+") != kNone) &&
         std::ranges::none_of(text, absl::ascii_isalnum);
}

std::optional<Size> ParseSize(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == kNone) return std::nullopt;
  const auto width = ParseNumber(text.substr(0, cross));
  const auto height = ParseNumber(text.substr(cross + 1));
  if (!width || !height) return std::nullopt;
  return Size{static_cast<int>(*width), static_cast<int>(*height)};
}

}  // namespace puzzle::cli
