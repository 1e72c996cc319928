// Reads boards from plain text, by the grammar in docs/input.md.
#include <absl/strings/ascii.h>

#include <bitset>
#include <cmath>
#include <deque>

#include "client/failure.h"
#include "client/input/reader.h"

namespace puzzle::cli {
namespace {

using enum Role;
using std::ranges::count_if;

Record Misfit(const Line& l) { return Fault(l.number, Quote(l.text) + " is no board or heading"); }

// The lines of one board so far. A board holds each tile once, so a line that mostly repeats its
// tiles begins the next board, and a line of new tiles is another row.
struct Extent {
  Extent(const Line& first, Size size, bool may_repeat = false)
      : is_packed(first.IsPacked(size)), may_repeat(may_repeat) {
    Add(first);
  }

  void Add(const Line& line) {
    for (const Cell& cell : line.Cells(is_packed)) {
      count += !cell.empty();
      largest = std::max(largest, cell.value);
      if (cell.is_tile()) seen[cell.value] = true;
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
    if (is_packed ? width >= kCellsOf3x3 - 1 : largest > 1'000'000) return true;  // A packed board.
    return size == Size{} ? lines.size() > kMaxSide : std::cmp_greater_equal(count, size.cells());
  }

  bool Takes(const Line& line, bool after_gap) const {
    if (line.rows != 1 || !line.label.empty() || line.size != Size{} || line.is_title) return false;
    const std::vector<Cell>& cells = line.Cells(is_packed);
    const auto is_repeat = [&](Cell c) {
      return !may_repeat && !c.is_star && c.is_tile() && seen[c.value];
    };
    const uint32_t filled = cells.size() - count_if(cells, &Cell::empty);
    const uint32_t repeats = count_if(cells, is_repeat);
    if (2 * repeats > std::min(filled, count)) return false;
    const bool is_near = filled + 1 >= width && filled <= width + 1;
    if (after_gap && (repeats > 0 || !is_near)) return false;
    if (filled == width && line.packed.size() < kCellsOf3x3) return true;
    // A line of another width is a ragged row, unless it or the lines above are a board already.
    const bool is_board = IsComplete() && seen[0] && (filled == 1 || (!is_near && count > 8));
    return !is_board && !Extent(line, {}).IsComplete();
  }

  bool is_packed;
  bool may_repeat;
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

// Whether a label or a title calls its board a start or a goal, as "Goal state" and "Start 2" do.
Role RoleIn(const std::string& text) {
  const Role role = RoleOf(text.substr(0, text.find_first_of("0123456789")));
  return role == kStart || role == kGoal ? role : kNone;
}

// Boards and their headings are read in turn from the front of the lookahead.
struct TextReader : Reader {
  void Run() {
    while (Peek(0) != nullptr) {
      const size_t used = ahead_[0].IsEmpty() ? 1 : ReadFront();
      ahead_.erase(ahead_.begin(), ahead_.begin() + used);
    }
    for (const Line& line : headings_) {
      const bool is_preamble = source.Has(0) && (line.is_title || line.filled == 0);
      Judge(line, is_preamble || HeadingNumbers(line) == std::vector{0});  // A 0 ends some files.
    }
    if (!count_ || has_faults_ || HeadingNumbers(*count_)[0] == boards_) return;
    take(Fault(count_->number, fmt::format("this count is wrong; it is {}", boards_)), kNone);
  }

  struct Reading {
    int cells() const { return record.board ? record.board->size().cells() : 0; }
    Record record;
    size_t end = 1;  // In the lookahead. It is 1 unless the board is a grid.
  };

  bool MayRepeat(const Record& record) const {
    return options.may_repeat && (record.pattern || record.repeating_board);
  }

  // Null past the end of the plain text.
  const Line* Peek(size_t index) {
    while (ahead_.size() <= index && source.Has(0)) {
      const bool is_new = std::exchange(last_line_, source.line()) != source.line() || is_at_end_;
      const bool may_be_table = is_new && last_size_ == Size{};
      is_at_end_ = (is_new && StartsJson(source)) || (may_be_table && StartsTable(source, options));
      if (is_at_end_) break;
      Line line = lines_.Next();
      if (line.hides_cells) last_hiding_line_ = line.number;
      if (!line.is_ignored || line.ends_board) ahead_.push_back(std::move(line));
    }
    return index < ahead_.size() ? &ahead_[index] : nullptr;
  }

  // Reads a heading or a board, and returns how many lines it took.
  size_t ReadFront() {
    const Line& line = ahead_[0];
    const bool may_be_goal = options.is_goal || options.pairs || RoleIn(line.label) == kGoal;
    if (const auto named =
            may_be_goal && line.filled == 1 ? FindGoal(line.Text(line.First())) : std::nullopt) {
      take({.line = line.number, .goal = *named}, kGoal);
      return 1;
    }
    if (line.is_title || line.filled == 0) return HoldHeading();
    const int missing = numbered_cells_ - line.filled;  // A cell short, the id must not fill in.
    if (missing == 0 || (missing == 1 && line.filled > 2)) return Deliver(ReadAfterId());
    Reading reading = Read(0, size_);
    if (reading.cells() > (line.is_short() ? 4 : 0)) return Deliver(std::move(reading));
    // A short line that is like the next is a row, unless it gives the sides of the board below.
    const auto is_like = [&](size_t i) { return Peek(i) && ahead_[i].Width() == line.Width(); };
    const bool is_row = !line.is_short() || (is_like(1) && (line.Width() > 1 || is_like(2)));
    const std::vector<int> numbers = HeadingNumbers(line);
    if (is_row && !numbers.empty()) {
      const auto [width, height] = std::ranges::minmax(numbers);
      const bool fits = width > 1 && height <= kMaxSide && Read(1, {width, height}).record.board;
      if (fits && line.filled == 1) size_ = {width, width};
      if (fits) return HoldHeading();
    }
    const bool is_pattern =
        MayRepeat(reading.record) || (reading.record.pattern && line.First().is_star);
    if (reading.record.board || is_pattern) return Deliver(std::move(reading));
    const bool is_size = line.filled == 1 && ParseSize(line.Text(line.First())) != Size{};
    if ((is_size || !numbers.empty()) && !is_row) return HoldHeading();
    return count_if(line.text, absl::ascii_isdigit) == 0 ? HoldHeading() : Deliver(Mend(reading));
  }

  // The board that starts at the lookahead's line `first`. It may span empty lines if it is
  // double-spaced, or if it is a board only with what follows them.
  Reading Read(size_t first, Size stated, bool may_span = true) {
    Line above{.size = ahead_[first].size == Size{} ? stated : ahead_[first].size};
    Size size = above.size.cells() == 0 ? options.size : above.size;
    if (size == Size{}) size = options.goal_size;
    Extent extent(ahead_[first], size, options.may_repeat);
    size_t end = first + 1;
    size_t rows_before_gap = 0;
    for (; !extent.IsClosed(size); extent.Add(ahead_[end - 1])) {
      const bool is_last = end == ahead_.size() && extent.count >= kCellsOf3x3;
      if (is_last && extent.IsComplete() && source.IsTypingPaused()) break;
      const bool has_gap = Peek(end) != nullptr && ahead_[end].IsEmpty();
      const bool is_done = !may_span || (extent.IsComplete() && rows_before_gap != 1);
      if (has_gap && (is_done || ahead_[end].ends_board)) break;
      if (Peek(end + has_gap) == nullptr || !extent.Takes(ahead_[end + has_gap], has_gap)) break;
      if (has_gap && rows_before_gap == 0) rows_before_gap = end - first;
      end += has_gap + 1;
    }
    above.hides_cells = last_hiding_line_ > 0 && last_hiding_line_ + 1 >= ahead_[first].number;
    extent.lines.push_back(&above);
    Record record = MakeBoard(extent.lines, options.size);
    if (!record.board && !MayRepeat(record) && rows_before_gap > 1)
      return Read(first, stated, false);
    return {std::move(record), end};
  }

  // Reads the front line as an id, which is its first cell, and a board.
  Reading ReadAfterId() {
    const Line& line = ahead_[0];
    const Cell& first = line.First();
    Record record = ReadBoard((line.text + ' ').substr(first.end + 1), options);
    record.line = line.number;
    record.id_is_number = first.kind == Cell::Kind::kNumber;
    record.id = record.id_is_number ? std::to_string(first.value) : line.Text(first);
    record.notes.emplace_back("what precedes the board is read as its id");
    return {record};
  }

  // For lines that are no board: reads a single one with an id, or else improves the fault.
  Reading Mend(Reading bad) {
    const Line& line = ahead_[0];
    const uint64_t last = ahead_[bad.end - 1].number;
    if (last > line.number) bad.record.fault += fmt::format(" (lines {} to {})", line.number, last);
    if (bad.end > 1 || ReadBoard(line.text, options).board) return bad;
    Reading named = ReadAfterId();
    if (named.cells() > 0 && !MayHoldBoard(named.record.id)) {
      if (line.First().kind == Cell::Kind::kWord && !isdigit(named.record.id[0])) return named;
      if (named.record.id_is_number && (line.rows > 1 || IsNumbered(named.cells()))) return named;
    }
    const int column = FindBoardColumn(line.text, options);
    const auto advice = fmt::format("this line has more than a board; try --column {}", column);
    return column > 0 ? Reading{Fault(line.number, advice)} : bad;
  }

  // Whether the front line is in a numbered list of flat boards. Its first number could also be a
  // tile: of a larger board, or of one that another number follows.
  bool IsNumbered(uint32_t cells) {
    const Line& line = ahead_[0];
    const Line& next = Peek(1) != nullptr && ahead_[1].filled > 0 ? ahead_[1] : line;
    const auto ends_alike = [](const Line& l) { return l.First().value == l.cells.back().value; };
    const bool is_tile = line.First().value == cells || (ends_alike(line) && ends_alike(next));
    const bool starts_list = !is_tile && last_size_ == Size{} && next.filled + 1 != line.filled;
    if (starts_list || numbered_cells_ > 0) numbered_cells_ = line.filled;
    return numbered_cells_ > 0;
  }

  // Keeps the front line, to be checked against the board below it.
  size_t HoldHeading() {
    constexpr size_t kMaxHeadings = 50;
    Line& line = headings_.emplace_back(std::move(ahead_[0]));
    const std::string word = line.filled == 1 ? line.Text(line.First()) : "";
    if (line.size == Size{}) line.size = SizeIn(line.label, word);
    if (line.size.width > 0) size_.width = line.size.width;
    if (line.size.height > 0) size_.height = line.size.height;
    const bool is_words = line.is_title && line.size == Size{} && RoleIn(line.text) == kNone;
    if (headings_.size() < kMaxHeadings && !(is_words && source.IsTypingPaused())) return 1;
    for (const Line& held : std::exchange(headings_, {})) Judge(held, false);
    return 1;
  }

  // Whether `numbers` give the board's sides, its cells or tiles, or its place from 0 or 1.
  bool Describes(const std::vector<int>& numbers, Size size) const {
    const auto counts = [&](int64_t n) { return numbers[0] == n || numbers[0] == n - 1; };
    if (numbers.size() == 1 && (counts(size.cells()) || counts(boards_ + 1))) return true;
    return size == Size{numbers[0], numbers.back()} || size == Size{numbers.back(), numbers[0]};
  }

  void Judge(const Line& heading, bool fits) {
    has_faults_ |= !fits;
    if (fits) return notes.Add(heading.number, "read as a heading: " + Quote(heading.text));
    take(Misfit(heading), kNone);
  }

  // Checks the headings against the board, and hands it on. Returns how many lines it took.
  size_t Deliver(Reading reading) {
    Record& record = reading.record;
    if (record.id.empty()) record.id = ahead_[0].label;
    Role role = RoleIn(record.id);
    if (role != kNone || RoleOf(record.id) == kBoard) record.id.clear();
    const bool may_have_headings = boards_ == 0 || had_headings_ || reading.end > 1;
    had_headings_ = may_have_headings && !headings_.empty();
    bool may_be_count = boards_ == 0;  // Only the first number of all.
    for (const Line& line : std::exchange(headings_, {})) {
      const std::vector<int> numbers = HeadingNumbers(line);
      if (numbers.empty() && RoleIn(line.text) != kNone) {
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
    const bool is_first = ++boards_ == 1 && record.board && ahead_[0].rows == 1 && role == kNone;
    if (is_first && reading.end == 1 && std::ranges::is_sorted(record.board->tiles())) {
      record.notes.emplace_back("read as a board; if it numbers the columns, start it with #");
    }
    const Size size = record.board ? record.board->size() : last_size_;
    const Size last = std::exchange(last_size_, size);
    const bool has_shrunk = size.width == last.width && size.height < last.height;
    if (has_shrunk && reading.end > 1) record.notes.emplace_back("it has fewer rows than the last");
    has_faults_ |= !record.board;
    take(std::move(record), role);
    return reading.end;
  }

  LineReader lines_{source, options.blank};
  std::deque<Line> ahead_;      // Read, but not yet used.
  std::vector<Line> headings_;  // Since the last board.
  std::optional<Line> count_;   // The heading that must be the number of boards.
  Size size_;                   // That the headings state.
  Size last_size_;              // Of the last good board.
  int64_t boards_ = 0;
  uint64_t last_line_ = 0;
  uint64_t last_hiding_line_ = 0;  // A board beside it may have lost cells to its comment.
  int numbered_cells_ = 0;         // Of the last flat line that began with its number.
  bool had_headings_ = false;
  bool has_faults_ = false;
  bool is_at_end_ = false;
};

}  // namespace

void ReadText(const Reader& reader) { TextReader{reader}.Run(); }

}  // namespace puzzle::cli
