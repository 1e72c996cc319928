#include "client/input/board_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/failure.h"
#include "client/input/extent.h"

namespace puzzle::cli {
namespace {

using Kind = Cell::Kind;

constexpr size_t kMaxHeadings = 4;  // Above one board.
constexpr size_t kMaxFields = 8;    // After one.
constexpr int kMaxTitles = 50;      // Above the first board.
constexpr uint32_t kMaxCount = 9'999'999;

// The numbers of a line that holds nothing but one or two: a count, a side, or both sides.
std::vector<int> HeadingNumbers(const Line& line) {
  if (line.filled > 2 || line.rows != 1) return {};
  std::vector<int> numbers;
  for (const Cell& cell : line.cells) {
    if (cell.empty()) continue;
    if (cell.kind != Kind::kNumber || cell.value > kMaxCount) return {};
    numbers.push_back(cell.value);
  }
  return numbers;
}

// A size on a line of its own.
std::optional<Size> HeadingSize(const Line& line) {
  if (line.filled == 0) return line.size;
  return line.filled == 1 && !line.size ? ParseSize(line.Text(line.First())) : std::nullopt;
}

bool IsProse(const Line& line) {
  return line.IsTitle() || line.text.find_first_of("0123456789") == std::string::npos;
}

bool MayBeHeading(const Line& line) {
  if (!line.fault.empty() || line.size) return line.fault.empty() && line.filled == 0;
  const bool is_date =
      line.labelled && line.rows == 3 && line.filled == 3 && line.packed.size() < 9;
  return line.filled == 0 || is_date || IsProse(line) || HeadingSize(line) ||
         !HeadingNumbers(line).empty();
}

bool HasSides(Size size, int a, int b) { return size == Size{a, b} || size == Size{b, a}; }

void AddFields(const Line& line, Size& fields) {
  if (line.fields.width > 0) fields.width = line.fields.width;
  if (line.fields.height > 0) fields.height = line.fields.height;
}

bool SameLayout(const Line& a, const Line& b) {
  return a.filled == b.filled && a.packed.size() == b.packed.size();
}

std::string CheckSize(Size size) {
  try {
    CheckedSize(size.width, size.height);
    return "";
  } catch (const InvalidBoard& error) {
    return error.what();
  }
}

}  // namespace

std::optional<Entry> BoardReader::Next() {
  while (Peek(0) != nullptr) {
    if (window_.front().labelled) at_goal_ = window_.front().names_goal;
    std::optional<Reading> reading = ReadFront();
    for (size_t i = reading ? reading->end : 1; i > 0; --i) window_.pop_front();
    if (!reading) continue;
    ++entries_;
    fields_ = {};
    numbered_ |= reading->numbered;
    if (std::exchange(at_goal_, false) && !reads_goal_) {
      return Entry{
          reading->entry.line, std::nullopt,
          "this is labelled as a goal, but goals are not read from the input; give it with --goal"};
    }
    return std::move(reading->entry);
  }
  return std::nullopt;
}

// Null at the end of the input, or if patience ran out, as it soon does after an empty line.
const Line* BoardReader::Peek(size_t index, Patience patience) {
  while (window_.size() <= index) {
    std::optional<LineText> text = splitter_.Next(gap_ && index > 0 ? Patience::kBrief : patience);
    if (!text) return nullptr;
    Line& line = window_.emplace_back(std::move(*text));
    const bool empty = line.filled == 0 && !line.size && !line.labelled && line.fault.empty();
    if (empty || line.IsRule()) {
      gap_ |= empty && !line.aside;
      window_.pop_back();
    } else {
      line.after_gap = std::exchange(gap_, false);
    }
  }
  return &window_[index];
}

// Reads the board at the front of the window. Nothing if the front line is only a heading.
std::optional<BoardReader::Reading> BoardReader::ReadFront() {
  const Line& line = window_.front();
  if (line.after_gap) fields_ = {};
  Reading plain = Read(0, StatedSize());
  if (plain.entry.board) Doubt(plain);
  if (plain.entry.board || plain.ambiguous || !MayBeHeading(line)) return plain;
  if (SkipsCaption(line)) return std::nullopt;
  if (Peek(1, IsProse(line) ? Patience::kBrief : Patience::kEndless) == nullptr) {
    // The board may be yet to come. A last 0 ends some files, and all alone it is a 1x1 board.
    const std::vector<int> numbers = HeadingNumbers(line);
    if (numbers.empty() || (splitter_.ended() && std::ranges::max(numbers) > 0)) return plain;
    if (splitter_.ended() && entries_ == 0) return Read(0, Size{1, 1});
    return std::nullopt;
  }
  Reading below = ReadBelow(0);
  if (!Heads(line, below)) return plain;
  if (below.entry.board && below.end == below.lines + 1) return below;
  return std::nullopt;
}

// The size that the lines around the front one give it. JSON fields may follow their array.
std::optional<Size> BoardReader::StatedSize() {
  Size fields = fields_;
  for (size_t i = 1; window_[0].in_brackets && i <= kMaxFields; ++i) {
    const Line* line = Peek(i, Patience::kBrief);
    if (line == nullptr || !line->labelled || line->after_gap) break;
    AddFields(*line, fields);
  }
  return fields.width > 0 && fields.height > 0 ? fields : heading_size_;
}

// Takes back a board whose first line may as well be a heading that gives both sides.
void BoardReader::Doubt(Reading& plain) {
  const Line& line = window_.front();
  if (plain.lines == 1 || line.size || size_ || heading_size_) return;
  const std::vector<int> numbers = HeadingNumbers(line);
  if (numbers.size() != 2) return;
  const Reading below = ReadBelow(0);
  if (!below.entry.board || !HasSides(below.entry.board->size(), numbers[0], numbers[1])) return;
  plain = {.entry = {line.number, std::nullopt,
                     "this could be a size or a row; write a size as WIDTHxHEIGHT, or part boards "
                     "with an empty line"},
           .end = below.end,
           .ambiguous = true};
}

// Whether `line` is no board whatever follows it. Keeps any size that it states.
bool BoardReader::SkipsCaption(const Line& line) {
  const Line* next = line.packed.empty() || line.labelled ? nullptr : Peek(1);
  const bool may_be_row = next != nullptr && SameLayout(line, *next);
  if (const std::optional<Size> size = HeadingSize(line); size && !may_be_row) {
    heading_size_ = size;
    return true;
  }
  AddFields(line, fields_);
  if (line.labelled || (line.aside && !line.in_brackets)) return true;
  if (!line.IsTitle()) return false;
  const bool names_case = line.filled == 2 && line.First().kind == Kind::kWord &&
                          std::ranges::count(line.cells, Kind::kNumber, &Cell::kind) == 1;
  return names_case || (entries_ == 0 && ++titles_ <= kMaxTitles);
}

// Whether `line`, which is no board, is the heading of what follows, and not a bad board.
bool BoardReader::Heads(const Line& line, const Reading& below) {
  const std::vector<int> numbers = HeadingNumbers(line);
  const bool expected = (entries_ == 0 && titles_ <= kMaxTitles) || below.lines > 1;
  const Size size = below.entry.board ? below.entry.board->size()
                                      : Size{window_[1].filled, static_cast<int>(below.lines)};
  if (numbers.size() == 2) {
    return HasSides(size, numbers[0], numbers[1]) ||
           (!below.entry.board && int64_t{numbers[0]} * numbers[1] == window_[1].filled);
  }
  if (!below.entry.board) return expected && !SameLayout(line, window_[1]);
  return expected || (numbers.size() == 1 && (HasSides(size, numbers[0], numbers[0]) ||
                                              std::cmp_equal(numbers[0], entries_ + 1)));
}

// The board under the line at `heading`, past any further headings.
BoardReader::Reading BoardReader::ReadBelow(size_t heading) {
  Reading reading = Read(heading + 1, heading_size_);
  if (reading.entry.board) return reading;
  const std::vector<int> numbers = HeadingNumbers(window_[heading]);
  if (numbers.size() == 1 && numbers[0] > 1) {
    Reading square = Read(heading + 1, Size{numbers[0], numbers[0]});
    if (square.entry.board) return square;
  }
  if (heading < kMaxHeadings && MayBeHeading(window_[heading + 1]) &&
      Peek(heading + 2) != nullptr) {
    Reading further = ReadBelow(heading + 1);
    if (further.entry.board || !SameLayout(window_[heading + 1], window_[heading + 2])) {
      return further;
    }
  }
  return reading;
}

// The board that starts at line `first`, with `size` as the size that a heading states.
BoardReader::Reading BoardReader::Read(size_t first, std::optional<Size> size) {
  const Line& line = window_[first];
  const auto refuse = [&](std::string fault) {
    return Reading{{line.number, std::nullopt, std::move(fault)}, first + 1};
  };
  if (!line.fault.empty()) return refuse(line.fault);
  if (line.filled == 0 || line.IsTitle()) {
    return refuse(Quote(line.text) + " is not a board; write one as \"1 0 3/4 2 5/7 8 6\"");
  }
  if (line.size) size = line.size;
  if (size && size_ && size != size_) {
    return refuse(fmt::format("the input states the size {}, but --size is {}; drop one of them",
                              size->ToString(), size_->ToString()));
  }
  if (std::string fault = size ? CheckSize(*size) : ""; !fault.empty()) return refuse(fault);
  if (!size) size = size_;

  if (line.packed.empty() || (size && size->cells() > Line::kMaxPacked)) {
    return ReadAs(first, size, false);
  }
  // "413" is a packed row; "13", or "413 726 580", may well be tiles.
  if (line.packed.size() > 2 && line.filled == line.rows) return ReadAs(first, size, true);
  Reading tiles = ReadAs(first, size, false);
  if (tiles.entry.board) return tiles;
  Reading packed = ReadAs(first, size, true);
  return packed.entry.board ? std::move(packed) : std::move(tiles);
}

BoardReader::Reading BoardReader::ReadAs(size_t first, std::optional<Size> size, bool packed) {
  Extent extent(size, packed);
  rows_.clear();
  size_t end = first;
  const Line* line = &window_[first];
  do {
    extent.Add(*line);
    AppendRows(*line, extent.Cells(*line), rows_);
    ++end;
    if (extent.Closed()) break;
    line = Peek(end, extent.LooksSquare() ? Patience::kBrief : Patience::kEndless);
  } while (line != nullptr && extent.Takes(*line));

  Reading reading{MakeBoard(rows_, size), end, end - first};
  if (!reading.entry.board && reading.lines == 1 && !packed) {
    TryAsNumbered(reading, size, extent.Whole());
  }
  return reading;
}

// Reads the one line in `rows_` again, without its first number. If that number completes a `whole`
// set of tiles it is more likely a tile, unless earlier lines were numbered.
void BoardReader::TryAsNumbered(Reading& reading, std::optional<Size> size, bool whole) {
  Row& row = rows_[0];
  if (row.line->filled < 5 || row.cells.size() < 2 || row.cells[0].kind != Kind::kNumber ||
      std::ranges::all_of(row.cells.subspan(1), &Cell::empty) || (whole && !size && !numbered_)) {
    return;
  }
  row.cells = row.cells.subspan(1);
  Entry entry = MakeBoard(rows_, size);
  reading.numbered = entry.board.has_value();
  if (reading.numbered || numbered_) reading.entry = std::move(entry);
}

}  // namespace puzzle::cli
