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

using std::ranges::count_if;

// The lines of one board so far. A board holds each tile once, so a line that mostly repeats its
// tiles begins the next board, and a line of new tiles is another row.
struct Extent {
  Extent(const Line& first, Size size) : is_packed(IsPacked(first, size)) { Add(first); }

  void Add(const Line& line) {
    for (const Cell& cell : line.Cells(is_packed)) {
      count += !cell.empty();
      largest = std::max(largest, cell.value);
      if (cell.is_tile() && cell.value < seen.size()) seen[cell.value] = true;
    }
    if (lines.empty()) width = count;
    lines.push_back(&line);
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
    return size == Size{} ? lines.size() > kMaxSide : std::cmp_greater_equal(count, size.cells());
  }

  bool Takes(const Line& line, bool after_gap) const {
    if (line.rows != 1 || !line.label.empty() || line.size != Size{} || line.is_title) return false;
    const std::span cells = line.Cells(is_packed);
    const auto is_repeat = [&](Cell c) {
      return c.is_tile() && c.value < seen.size() && seen[c.value];
    };
    const uint32_t filled = cells.size() - count_if(cells, &Cell::empty);
    const uint32_t repeats = count_if(cells, is_repeat);
    if (2 * repeats > std::min(filled, count)) return false;
    const bool is_near = filled + 1 >= width && filled <= width + 1;
    if (after_gap && (repeats > 0 || !is_near)) return false;
    if (filled == width && line.packed.size() < kCellsOf3x3) return true;
    // A line of another width is a ragged row, unless it or the lines above are a board already.
    return !Extent(line, {}).IsComplete() && (!IsComplete() || !seen[0] || (is_near && filled > 1));
  }

  bool is_packed;
  std::vector<const Line*> lines;
  std::bitset<kMaxSide * kMaxSide + 1> seen;
  uint32_t count = 0;  // Of the cells that are not empty.
  uint32_t width = 0;  // Of the first line.
  uint32_t largest = 0;
};

// The numbers of a line that holds nothing but one or two.
std::vector<int> HeadingNumbers(const Line& line) {
  std::vector<int> numbers;
  for (const Cell& cell : line.cells) {
    if (line.is_short() && cell.kind == Cell::Kind::kNumber) numbers.push_back(cell.value);
  }
  return std::ssize(numbers) == line.filled && line.size == Size{} ? numbers : std::vector<int>();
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
      const bool is_preamble = source.Has(0) && (line.is_title || line.filled == 0);
      Judge(line, is_preamble || HeadingNumbers(line) == std::vector{0});  // A 0 ends some files.
    }
    if (!count_ || has_faults_ || HeadingNumbers(*count_)[0] == boards_) return;
    const auto fault = fmt::format("this is no side, nor the number of boards, {}", boards_);
    take(Fault(count_->number, fault), Role::kNone);
  }

 private:
  struct Reading {
    int cells() const { return record.board ? record.board->size().cells() : 0; }

    Record record;
    size_t end = 1;  // In the window. It is 1 unless the board is a grid.
  };

  // Null past the end of the plain text.
  const Line* Peek(size_t index) {
    while (window_.size() <= index && source.Has(0)) {
      const bool is_new = std::exchange(last_line_, source.line()) != source.line() || is_at_end_;
      is_at_end_ = is_new && (StartsJson(source) || (!has_board_ && StartsTable(source, options)));
      if (is_at_end_) break;
      Line line = lines_.Next();
      if (line.hides_cells) last_hiding_line_ = line.number;
      if (!line.is_ignored || line.ends_board) window_.push_back(std::move(line));
    }
    return index < window_.size() ? &window_[index] : nullptr;
  }

  // Reads a heading or a board, and returns how many lines it took.
  size_t ReadFront() {
    const Line& line = window_[0];
    if (line.is_title || line.filled == 0) return HoldHeading();
    const int missing = numbered_cells_ - line.filled;  // A cell short, the id must not fill in.
    if (missing == 0 || (missing == 1 && line.filled > 2)) return Deliver(ReadAfterId());
    Reading reading = Read(0);
    const std::vector<int> numbers = HeadingNumbers(line);
    if (reading.cells() > 4 || (!line.is_short() && reading.cells() > 0)) return Deliver(reading);
    // A short line that is like the next is a row, unless it gives the sides of the board below.
    const auto is_like = [&](const Line* next) { return next && next->Width() == line.Width(); };
    const bool is_row =
        !line.is_short() || (is_like(Peek(1)) && (line.Width() > 1 || is_like(Peek(2))));
    const auto below = is_row && !numbers.empty() ? Read(1).record.board : std::nullopt;
    if (below && Describes(numbers, below->size())) return HoldHeading();
    if (reading.cells() > (numbers.empty() || boards_ == 0 ? 0 : 1)) return Deliver(reading);
    const bool is_size = line.filled == 1 && ParseSize(line.Text(line.First())) != Size{};
    if ((is_size || !numbers.empty()) && !is_row) return HoldHeading();
    return count_if(line.text, absl::ascii_isdigit) == 0 ? HoldHeading() : Deliver(Mend(reading));
  }

  // The board that starts at the window's line `first`. It may span empty lines if it is
  // double-spaced, or if it is a board only with what follows them.
  Reading Read(size_t first, bool may_span = true) {
    Line above{.size = window_[first].size == Size{} ? heading_size_ : window_[first].size};
    const Size size = above.size == Size{} ? options.size : above.size;
    Extent extent(window_[first], size);
    size_t end = first + 1;
    size_t rows_before_gap = 0;
    for (; !extent.IsClosed(size); extent.Add(window_[end - 1])) {
      const bool is_last = end == window_.size() && extent.count >= kCellsOf3x3;
      if (is_last && extent.IsComplete() && source.IsTypingPaused()) break;
      const bool has_gap = Peek(end) != nullptr && window_[end].IsEmpty();
      const bool is_done = !may_span || (extent.IsComplete() && rows_before_gap != 1);
      if (has_gap && (is_done || window_[end].ends_board)) break;
      if (Peek(end + has_gap) == nullptr || !extent.Takes(window_[end + has_gap], has_gap)) break;
      if (has_gap && rows_before_gap == 0) rows_before_gap = end - first;
      end += has_gap + 1;
    }
    above.hides_cells = last_hiding_line_ > 0 && last_hiding_line_ + 1 >= window_[first].number;
    extent.lines.push_back(&above);
    Reading reading{MakeBoard(extent.lines, options.size), end};
    return reading.record.board || rows_before_gap < 2 ? std::move(reading) : Read(first, false);
  }

  // Reads the front line as if a colon followed its first cell.
  Reading ReadAfterId() {
    const Line& line = window_[0];
    const Cell& first = line.First();
    const bool is_size = ParseSize(line.Text(first)) != Size{};
    const size_t rest = std::min<size_t>(first.end + 1, line.text.size());
    Record record =
        ReadBoard((is_size ? line.Text(first) + ':' : "") + line.text.substr(rest), options);
    record.line = line.number;
    if (is_size) return {record};
    record.id_is_number = first.kind == Cell::Kind::kNumber;
    record.id = record.id_is_number ? std::to_string(first.value) : line.Text(first);
    record.notes.emplace_back("what precedes the board is read as its id");
    return {record};
  }

  // For lines that are no board: reads the first with an id, or else improves the fault.
  Reading Mend(Reading bad) {
    const Line& line = window_[0];
    // Lines of packed boards with more on them look like the rows of a narrow grid.
    const bool may_be_alone = bad.end == 1 || line.filled < kCellsOf3x3;
    if (Reading named = ReadAfterId(); may_be_alone && named.cells() >= (bad.end == 1 ? 4 : 6)) {
      if (line.First().kind == Cell::Kind::kWord) return named;
      if (named.record.id_is_number && line.rows > 1) return named;
      if (named.record.id_is_number && (numbered_cells_ > 0 || StartsNumbering(named.cells()))) {
        numbered_cells_ = line.filled;
        return named;
      }
    }
    const int column = may_be_alone ? FindBoardColumn(line.text, options) : 0;
    if (column > 0 && !ReadBoard(line.text, options).board) {
      return {
          Fault(line.number, fmt::format("it holds more than a board; try --column {}", column))};
    }
    const uint64_t last = window_[bad.end - 1].number;
    if (last > line.number) bad.record.fault += fmt::format(" (lines {} to {})", line.number, last);
    return bad;
  }

  // Whether the front line begins a numbered list of flat boards. Its first number could also be a
  // tile: of a larger board, or of one that another number follows.
  bool StartsNumbering(uint32_t cells) {
    const Line& line = window_[0];
    const Line& next = Peek(1) != nullptr && window_[1].filled > 0 ? window_[1] : line;
    const auto ends_alike = [](const Line& l) { return l.First().value == l.cells.back().value; };
    if (has_board_ || line.First().value == cells || next.filled + 1 == line.filled) return false;
    return !ends_alike(line) || !ends_alike(next);
  }

  // Keeps the front line, to be checked against the board below it.
  size_t HoldHeading() {
    constexpr size_t kMaxHeadings = 50;
    Line& line = headings_.emplace_back(std::move(window_[0]));
    if (line.filled == 1) line.size = ParseSize(line.Text(line.First()));
    if (line.size != Size{}) heading_size_ = line.size;
    const bool is_words = line.is_title && line.size == Size{} && RoleIn(line.text) == Role::kNone;
    if (headings_.size() < kMaxHeadings && !(is_words && source.IsTypingPaused())) return 1;
    for (const Line& held : std::exchange(headings_, {})) Judge(held, false);
    return 1;
  }

  // Whether `numbers` give the board's sides, its cells or tiles, or its place from 0 or 1.
  bool Describes(const std::vector<int>& numbers, Size size) const {
    const auto [a, b] = std::pair(numbers.front(), numbers.back());
    const bool counts =
        a == size.cells() || a == size.cells() - 1 || a == boards_ || a == boards_ + 1;
    return size == Size{a, b} || size == Size{b, a} || (numbers.size() == 1 && counts);
  }

  static Record Misfit(const Line& line) {
    return Fault(line.number, Quote(line.text) + " is no board, nor a heading that fits one");
  }

  void Judge(const Line& heading, bool fits) {
    if (fits) return notes.Add(heading.number, "read as a heading: " + Quote(heading.text));
    has_faults_ = true;
    take(Misfit(heading), Role::kNone);
  }

  // Checks the headings against the board, and hands it on. Returns how many lines it took.
  size_t Deliver(Reading reading) {
    Record& record = reading.record;
    if (record.id.empty()) record.id = window_[0].label;
    Role role = RoleIn(record.id);
    if (role != Role::kNone || RoleOf(record.id) == Role::kBoard) record.id.clear();
    const bool may_have_headings = boards_ == 0 || had_headings_ || reading.end > 1;
    had_headings_ = may_have_headings && !headings_.empty();
    bool may_be_count = boards_ == 0;  // Only the first number of all.
    for (const Line& line : std::exchange(headings_, {})) {
      const std::vector<int> numbers = HeadingNumbers(line);
      if (numbers.empty() && RoleIn(line.text) != Role::kNone) {
        role = RoleIn(line.text);
      } else if (numbers.empty()) {
        if (line.size == Size{}) Judge(line, may_have_headings || !line.label.empty());
      } else if (!record.board || Describes(numbers, record.board->size())) {
        Judge(line, may_have_headings);
      } else if (may_be_count && numbers.size() == 1) {
        Judge(count_.emplace(line), true);
      } else {
        reading.end > 1 ? void(record = Misfit(line)) : Judge(line, false);
      }
      may_be_count &= numbers.empty();
    }
    if (!options.column.empty()) record = Fault(record.line, "--column finds no board here");
    const bool is_first_line = ++boards_ == 1 && reading.end == 1 && window_[0].rows == 1;
    if (is_first_line && record.board && std::ranges::is_sorted(record.board->tiles())) {
      record.notes.emplace_back("read as a board; if it numbers the columns, start it with #");
    }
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
  uint64_t last_hiding_line_ = 0;  // A board beside it may have lost cells to its comment.
  int numbered_cells_ = 0;         // Of the last flat line that began with its number.
  bool had_headings_ = false;
  bool has_board_ = false;
  bool has_faults_ = false;
  bool is_at_end_ = false;
};

}  // namespace

void ReadText(const Reader& reader) { TextReader(reader).Run(); }

}  // namespace puzzle::cli
