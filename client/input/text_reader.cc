// Reads boards from plain text, by the grammar in docs/input.md.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <bitset>
#include <cmath>
#include <deque>

#include "client/failure.h"
#include "client/input/board_text.h"

namespace puzzle::cli {
namespace {

// The lines of one board so far. A board holds each tile once, so a line that mostly repeats its
// tiles begins the next board, and a line of new tiles is another row.
struct Extent {
  Extent(const Line& first, Size size) : is_packed(IsPacked(first, size)) { Add(first); }

  void Add(const Line& line) {
    for (const Cell& cell : line.Cells(is_packed)) {
      count += !cell.empty();
      largest = std::max(largest, cell.value);
      if (IsTile(cell)) seen[cell.value] = true;
    }
    if (lines.empty()) width = count;
    lines.push_back(&line);
  }

  bool IsTile(const Cell& cell) const {
    return cell.kind < Cell::Kind::kEmpty && cell.value < seen.size();
  }

  // Whether the lines are a grid that lacks no tile, or else a square's cells, right or wrong.
  bool IsComplete() const {
    const auto side = static_cast<uint32_t>(std::sqrt(count));
    const bool is_square = count >= kCellsOf3x3 && side * side == count && seen[0];
    return largest <= count && (is_square || (lines.size() > 1 && seen.count() == count));
  }

  // Whether no further line could belong to the board, so that none need be waited for.
  bool IsClosed(Size size) const {
    if (lines.back()->rows > 1 || lines.back()->ends_board || count >= seen.size()) return true;
    if (is_packed && width >= kCellsOf3x3 - 1) return true;
    return size.cells() > 0 ? std::cmp_greater_equal(count, size.cells()) : lines.size() > kMaxSide;
  }

  bool Takes(const Line& line, bool after_gap) const {
    if (line.rows != 1 || !line.label.empty() || line.size != Size{} || line.is_title) return false;
    const std::span cells = line.Cells(is_packed);
    const uint32_t filled = cells.size() - std::ranges::count_if(cells, &Cell::empty);
    const uint32_t repeats = std::ranges::count_if(
        cells, [&](const Cell& cell) { return IsTile(cell) && seen[cell.value]; });
    if (2 * repeats > std::min(filled, count)) return false;
    if (after_gap && (repeats > 0 || filled > width + 1 || filled + 1 < width)) return false;
    // A line of another width is a ragged row, unless it or the lines above are a board already.
    const bool is_whole = IsComplete() && seen[0] && count >= kCellsOf3x3;
    return (filled == width && line.packed.size() < kCellsOf3x3) ||
           !(is_whole || Extent(line, {}).IsComplete());
  }

  bool is_packed;
  std::vector<const Line*> lines;
  std::bitset<kMaxSide * kMaxSide + 1> seen;
  uint32_t count = 0;  // Of the cells that are not empty.
  uint32_t width = 0;  // Of the first line.
  uint32_t largest = 0;
};

const Cell& FirstCell(const Line& line) {
  return *std::ranges::find_if_not(line.cells, &Cell::empty);
}

// The numbers of a line that holds nothing but one or two.
std::vector<int> HeadingNumbers(const Line& line) {
  std::vector<int> numbers;
  if (line.filled > 2 || line.rows != 1 || line.packed.size() >= kCellsOf3x3 - 1 ||
      line.size != Size{})
    return {};
  for (const Cell& cell : line.cells) {
    if (cell.kind == Cell::Kind::kNumber) numbers.push_back(cell.value);
  }
  return std::ssize(numbers) == line.filled ? numbers : std::vector<int>();
}

// Whether a label or a title calls its board a start or a goal.
Role RoleIn(const std::string& text) {
  for (const auto word : absl::StrSplit(text, absl::ByAnyChar(" ,;:\t"), absl::SkipEmpty())) {
    const Role role = RoleOf({word.data(), word.size()});
    if (role == Role::kStart || role == Role::kGoal) return role;
  }
  return Role::kNone;
}

class TextReader : Reader {
 public:
  explicit TextReader(const Reader& reader) : Reader(reader) {}

  void Run() {
    while (Peek(0) != nullptr) {
      const size_t used = window_[0].IsEmpty() ? 1 : ReadFront();
      window_.erase(window_.begin(), window_.begin() + used);
    }
    for (const Line& line : headings_) {
      const bool is_end_mark = HeadingNumbers(line) == std::vector{0};
      const bool is_preamble = source.Has(0) && (line.is_title || line.filled == 0);
      Judge(line, is_end_mark || is_preamble);
    }
    if (count_ && !has_faults_ && HeadingNumbers(*count_)[0] != boards_) {
      take({.line = count_->number,
            .fault = fmt::format(
                "{} is neither the first board's side nor the number of boards, which is {}",
                Quote(count_->text), boards_)},
           Role::kNone);
    }
  }

 private:
  struct Reading {
    Record record;
    size_t end = 1;  // In the window. It is 1 unless the board is a grid.
  };

  // Null past the end of the plain text.
  const Line* Peek(size_t index) {
    while (window_.size() <= index && source.Has(0)) {
      if (source.line() != last_line_ &&
          (StartsJson(source) || (!has_board_ && StartsTable(source.Line(), options))))
        break;
      Line line = lines_.Next();
      last_line_ = line.number;
      // A board next to such a comment may have lost a row to it.
      const bool may_be_row = line.is_ignored && line.hides_cells;
      if (may_be_row && !window_.empty()) window_.back().hides_cells = true;
      line.hides_cells |= std::exchange(follows_hidden_row_, may_be_row);
      if (!line.is_ignored || line.ends_board) window_.push_back(std::move(line));
    }
    return index < window_.size() ? &window_[index] : nullptr;
  }

  // Reads a heading or a board, and returns how many lines it took.
  size_t ReadFront() {
    const Line& line = window_[0];
    if (line.is_title || line.filled == 0) return HoldHeading();
    if (line.filled == numbered_cells_ ||
        (numbered_cells_ > kCellsOf3x3 && line.filled + 1 == numbered_cells_))
      return Deliver(ReadAfterId());
    const std::vector<int> numbers = HeadingNumbers(line);
    const Line* next = line.filled <= 2 && line.rows == 1 && line.packed.size() < kCellsOf3x3 - 1
                           ? Peek(1)
                           : nullptr;
    const bool is_like_next = next != nullptr && next->filled == line.filled &&
                              next->packed.size() == line.packed.size() &&
                              (line.filled == 2 || line.packed.size() > 2);
    if (is_like_next && numbers.size() == 2) {  // The sides of a grid two wide, or its first row.
      const std::optional<Board> below = Read(1).record.board;
      if (below && Describes(numbers, below->size())) return HoldHeading();
    }
    Reading reading = Read(0);
    if (reading.record.board &&
        (reading.record.board->tiles().size() > 1 || numbers.empty() || boards_ == 0))
      return Deliver(std::move(reading));
    const bool is_size = line.filled == 1 && ParseSize(line.Text(FirstCell(line))) != Size{};
    const bool is_column = reading.end > 3 && window_[1].filled == 1 && window_[2].filled == 1 &&
                           window_[1].packed.size() <= 2;
    if (((is_size || !numbers.empty()) && !is_like_next && !is_column) ||
        std::ranges::none_of(line.text, absl::ascii_isdigit))
      return HoldHeading();
    return Deliver(Reconsider(std::move(reading)));
  }

  // The board that starts at the window's line `first`.
  Reading Read(size_t first) {
    const Line heading{.size = window_[first].size == Size{} ? heading_size_ : window_[first].size};
    const Size size =
        std::max(heading.size.width, heading.size.height) > kMaxSide || heading.size == Size{}
            ? options.size
            : heading.size;
    Extent extent(window_[first], size);
    size_t end = first + 1;
    for (bool is_double_spaced = false; !extent.IsClosed(size); extent.Add(window_[end - 1])) {
      if (end == window_.size() && extent.IsComplete() && extent.count >= kCellsOf3x3 &&
          source.IsTypingPaused())
        break;
      const bool has_gap = Peek(end) != nullptr && window_[end].IsEmpty();
      if (has_gap && (window_[end].ends_board || (extent.IsComplete() && !is_double_spaced))) break;
      if (Peek(end + has_gap) == nullptr || !extent.Takes(window_[end + has_gap], has_gap)) break;
      is_double_spaced |= has_gap;
      end += has_gap + 1;
    }
    extent.lines.push_back(&heading);
    return {MakeBoard(extent.lines, options.size), end};
  }

  // Reads the front line as an id, which is its first cell, and a board.
  Reading ReadAfterId() {
    const Cell& first = FirstCell(window_[0]);
    Record record = ReadBoard(window_[0].text.substr(first.end), options);
    record.line = window_[0].number;
    record.id_is_number = first.kind == Cell::Kind::kNumber;
    record.id = record.id_is_number ? std::to_string(first.value) : window_[0].Text(first);
    record.notes.emplace_back("what precedes the board is read as its id");
    return {std::move(record)};
  }

  // For lines that are no board: reads the first with an id, or else improves the fault.
  Reading Reconsider(Reading bad) {
    const Line& line = window_[0];
    Reading named = ReadAfterId();
    const size_t cells = named.record.board ? named.record.board->tiles().size() : 0;
    if (cells >= (bad.end == 1 ? 4 : kCellsOf3x3)) {
      const auto ends_alike = [](const Line* flat) {
        return flat == nullptr || flat->filled == 0 ||
               FirstCell(*flat).value == flat->cells.back().value;
      };
      // A first number may instead be a tile: of a larger board, or of one that a number follows.
      const bool may_be_tile =
          line.rows == 1 &&
          ((FirstCell(line).value == cells && options.size == Size{}) ||
           (ends_alike(&line) && ends_alike(Peek(1))) || (has_board_ && numbered_cells_ == 0));
      if (FirstCell(line).kind == Cell::Kind::kWord) return named;
      if (named.record.id_is_number && !may_be_tile) {
        numbered_cells_ = line.rows == 1 ? line.filled : 0;
        return named;
      }
    }
    constexpr int kColumnsTried = 6;
    InputOptions trial = options;
    for (int column = 1; column <= kColumnsTried && line.filled > 1; ++column) {
      trial.column = std::to_string(column);
      if (!StartsTable(line.text, trial)) continue;
      return {{.line = line.number,
               .fault = fmt::format(
                   "{0} holds more than a board; to read it from column {1}, give --column {1}",
                   Quote(line.text), column)}};
    }
    if (bad.end > 1)
      bad.record.fault +=
          fmt::format(" (lines {} to {})", line.number, window_[bad.end - 1].number);
    return bad;
  }

  // Keeps the front line, to be checked against the board below it.
  size_t HoldHeading() {
    constexpr size_t kMaxHeadings = 50;
    Line& line = window_[0];
    if (line.filled == 1) line.size = ParseSize(line.Text(FirstCell(line)));
    if (line.size != Size{}) heading_size_ = line.size;
    const bool is_typed_title = line.is_title && line.size == Size{} &&
                                RoleIn(line.text) == Role::kNone && source.IsTypingPaused();
    is_typed_title || headings_.size() == kMaxHeadings ? Judge(line, false)
                                                       : headings_.push_back(std::move(line));
    return 1;
  }

  // Whether `numbers` give the board's sides, its cells or tiles, or its place from 0 or 1.
  bool Describes(const std::vector<int>& numbers, Size size) const {
    const int a = numbers.front();
    const int b = numbers.back();
    return size == Size{a, b} || size == Size{b, a} ||
           (numbers.size() == 1 &&
            (a == size.cells() || a == size.cells() - 1 || a == boards_ || a == boards_ + 1));
  }

  void Judge(const Line& heading, bool fits) {
    if (fits) return notes.Add(heading.number, "read as a heading: " + Quote(heading.text));
    has_faults_ = true;
    take({.line = heading.number,
          .fault = Quote(heading.text) +
                   " is neither a board nor a heading that fits one; mark a comment with #"},
         Role::kNone);
  }

  // Checks the headings against the board, and hands it on. Returns how many lines it took.
  size_t Deliver(Reading reading) {
    Record& record = reading.record;
    if (record.id.empty()) record.id = window_[0].label;
    Role role = RoleIn(record.id);
    const bool may_have_headings = boards_ == 0 || had_headings_ || reading.end > 1;
    had_headings_ = may_have_headings && !headings_.empty();
    for (const Line& line : std::exchange(headings_, {})) {
      const std::vector<int> numbers = HeadingNumbers(line);
      if (numbers.empty() && RoleIn(line.text) != Role::kNone) {
        role = RoleIn(line.text);
      } else if (numbers.empty()) {
        if (line.size == Size{}) Judge(line, may_have_headings || !line.label.empty());
      } else if (!record.board || Describes(numbers, record.board->size())) {
        Judge(line, may_have_headings);
      } else {
        const bool is_count = boards_ == 0 && !count_ && numbers.size() == 1;
        Judge(is_count ? count_.emplace(line) : line, is_count);
      }
    }
    if (!options.column.empty())
      record = {.line = record.line, .fault = "--column finds no board here"};
    if (role != Role::kNone || RoleOf(record.id) == Role::kBoard) record.id.clear();
    ++boards_;
    (record.board ? has_board_ : has_faults_) = true;
    take(std::move(record), role);
    return reading.end;
  }

  LineReader lines_{source, options.blank};
  std::deque<Line> window_;     // Read, but not yet used.
  std::vector<Line> headings_;  // Since the last board.
  std::optional<Line> count_;   // The heading that must be the number of boards.
  Size heading_size_;
  int64_t boards_ = 0;
  uint64_t last_line_ = 0;
  int numbered_cells_ = 0;  // Of the last flat line that began with its number.
  bool had_headings_ = false;
  bool has_board_ = false;
  bool has_faults_ = false;
  bool follows_hidden_row_ = false;
};

}  // namespace

void ReadText(const Reader& reader) {
  constexpr size_t kBytesChecked = 256;  // Of the first line, for more than a stray control byte.
  for (size_t at = 0, controls = 0; at < kBytesChecked && reader.source.At(at) != '\n'; ++at) {
    controls += static_cast<unsigned char>(reader.source.At(at)) < '\t';
    if (controls > 3) throw UsageError("this is not a text file; save it as UTF-8 text or CSV");
  }
  TextReader(reader).Run();
}

}  // namespace puzzle::cli
