// Makes one board from lines of cells.
#include <cmath>
#include <list>

#include "client/failure.h"
#include "client/input/reader.h"

namespace puzzle::cli {
namespace {

using enum Cell::Kind;
using std::ranges::all_of, std::ranges::any_of, std::ranges::count;

struct Row {
  size_t width() const { return cells.size(); }

  const Line* line;
  std::vector<Cell> cells;
};

bool IsSquare(size_t cells) { return std::sqrt(cells) == std::floor(std::sqrt(cells)); }

// The column under `full` that `row`, which has one cell fewer, leaves visibly empty.
std::optional<size_t> FindHole(const Row& row, const Row& full) {
  if (full.cells.back().separator != ' ') return row.width();
  const auto has_room = [&](const Cell& above) {  // For the tile, with a space on either side.
    const size_t next = row.line->text.find_first_not_of(' ', std::max(above.begin, 1U) - 1);
    return above.end <= row.line->text.size() && next > above.end;
  };
  const size_t hole = std::ranges::find_if(full.cells, has_room) - full.cells.begin();
  return hole < full.width() ? std::optional(hole) : std::nullopt;
}

// For a board whose blank is not written: drops the empty fields around it, and leaves one where
// a row is a cell short.
void FindEmptyCell(std::vector<Row>& rows, Size size) {
  const bool has_tail = rows[0].cells.back().empty();
  bool has_margin = false;
  for (; all_of(rows, [](const Row& row) { return row.cells[0].empty(); }); has_margin = true) {
    for (Row& row : rows) row.cells.erase(row.cells.begin());
  }
  for (Row& row : rows) {
    while (row.cells.back().empty()) row.cells.pop_back();
  }
  Row& row = *std::ranges::min_element(rows, {}, &Row::width);
  const size_t wanted = row.width() + 1;
  const bool is_a_size = IsSquare(wanted) || std::cmp_equal(wanted, size.cells());
  const bool is_short = rows.size() > 1 && count(rows, wanted, &Row::width) + 1 == std::ssize(rows);
  auto hole = is_short ? FindHole(row, rows[&row == rows.data() ? 1 : 0]) : std::nullopt;
  if (rows.size() == 1 && is_a_size && (has_margin || has_tail)) hole = has_margin ? 0 : wanted - 1;
  if (hole) row.cells.insert(row.cells.begin() + *hole, Cell{});
}

// Gives 0 to the blank and 1 to the first tile, whichever way the input writes them.
std::vector<uint32_t> NumberTiles(const std::vector<Row>& rows, Record& record) {
  int letters = 0;
  for (const Row& row : rows) letters += count(row.cells, kLetter, &Cell::kind);
  std::vector<uint32_t> tiles;
  tiles.reserve(rows.size() * rows[0].width());
  std::optional<size_t> sign;  // The cell of a blank that is not written as a number.
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      // A letter is a tile only among others. Alone, B stands for "blank" and E for "empty".
      const bool is_word = cell.kind == kWord || (cell.kind == kLetter && letters == 1);
      if (is_word && cell.value != 0xB && cell.value != 0xE) {
        throw InvalidBoard(Quote(row.line->Text(cell)) + " is not a tile's number", tiles.size());
      }
      if (cell.empty()) record.notes.emplace_back("an empty cell is read as the blank");
      if (cell.kind == kBlank) sign = sign ? SIZE_MAX : tiles.size();
      tiles.push_back(is_word ? 0 : cell.value);
    }
  }
  const int zeros = count(tiles, 0);
  uint32_t& highest = *std::ranges::max_element(tiles);
  if (zeros == 0 && highest == tiles.size() && rows[0].width() > 1) {
    record.notes.push_back(fmt::format("read as the blank: {}", std::exchange(highest, 0)));
  } else if (zeros == 2 && highest + 2 == tiles.size() && sign && *sign < tiles.size()) {
    record.is_renumbered = true;
    record.notes.emplace_back("the tiles count from 0, so each is read and printed one higher");
    for (size_t i = 0; i < tiles.size(); ++i) tiles[i] += i != sign;
  }
  return tiles;
}

Size FindShape(const std::vector<Row>& rows, int cells, Size size, Record& record) {
  const bool is_first_odd = rows.size() > 2 && rows[1].width() == rows[2].width();
  const Size shown(rows[is_first_odd ? 1 : 0].width(), rows.size());
  if (size.width == 0 && size.height > 0) size.width = cells / size.height;
  if (size.height == 0 && size.width > 0) size.height = cells / size.width;
  if (size != Size{}) {
    const bool is_column = shown.width == 1 && size.width > 1;
    if (is_column) record.notes.emplace_back("read as the tile in each cell, not each tile's cell");
    // Cells may be wrapped over lines in any way, but one that swaps the sides.
    const bool is_turned = shown == Size{size.height, size.width};
    const bool is_wrapped = rows[0].line->number != rows.back().line->number && !is_turned;
    const bool is_grid = std::min(shown.width, shown.height) > 1 && shown.cells() == cells;
    return is_grid && !is_wrapped ? Combine(size, shown) : size;
  }
  for (int i = 0; i < shown.height; ++i) {
    if (std::cmp_equal(rows[i].width(), shown.width)) continue;
    const auto fault = fmt::format("a row has {} cells, another {}", rows[i].width(), shown.width);
    throw InvalidBoard(fault, i * shown.width);
  }
  if (cells == 1) throw InvalidBoard("one cell is no board; write a 1x1 board as 1x1:0");
  int side = std::sqrt(cells);
  if (shown.width == 1 && cells >= kCellsOf3x3 && IsSquare(cells)) {
    const auto doubt = fmt::format("is it 1x{0} or {1}x{1}? Say which with --size", cells, side);
    if (rows[0].line != rows[1].line) throw InvalidBoard(doubt);
    record.notes.push_back("read as one column: " + doubt);
  }
  if (shown.height > 1 || IsSquare(cells)) return shown.height > 1 ? shown : Size{side, side};
  while (cells % side != 0) --side;
  const auto advice = fmt::format("{0}x{1} or {1}x{0}? Say which with --size", cells / side, side);
  throw InvalidBoard(fmt::format("{} cells make no square; is it {}", cells, advice));
}

std::optional<Board> ReadRepeating(Size size, std::span<const uint32_t> tiles) try {
  return Board(size, tiles, Numbering::kMayRepeat);
} catch (const InvalidBoard&) {
  return std::nullopt;
}

// Reads the cells as those of a goal, if they are one. `tiles` are their numbers as a board's.
std::optional<Goal> ReadPattern(const std::vector<Row>& rows, Size size,
                                std::vector<uint32_t> tiles) try {
  auto tile = tiles.begin();
  const bool has_stars =
      any_of(rows, [](const Row& row) { return any_of(row.cells, &Cell::is_star); });
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      if (has_stars) *tile++ = cell.is_star ? Goal::kOpen : cell.value;
    }
  }
  if (std::ranges::max(tiles) == Goal::kOpen && !has_stars) return std::nullopt;
  return Goal(size, tiles);
} catch (const InvalidBoard&) {
  return std::nullopt;
}

}  // namespace

Size Combine(Size a, Size b) {
  const Size size{std::max(a.width, b.width), std::max(a.height, b.height)};
  CheckedSize(std::max(size.width, 1), std::max(size.height, 1));
  const auto agree = [](int x, int y) { return x == 0 || y == 0 || x == y; };
  if (agree(a.width, b.width) && agree(a.height, b.height)) return size;
  throw InvalidBoard(a.ToString() + " is given as WIDTHxHEIGHT, but the board is " + b.ToString());
}

Record MakeBoard(std::span<const Line* const> lines, Size size) {
  const auto first = std::ranges::find_if(lines, &Line::filled);
  if (first == lines.end()) return {.fault = "the board is empty"};
  Record record{.line = (*first)->number};
  std::vector<Row> rows;
  std::vector<uint32_t> tiles;
  std::optional<Size> shape;
  std::vector<std::string> notes;  // They still hold if the board may repeat its tiles.
  try {
    for (const Line* line : lines) {
      if (line->cells.size() > kMaxCellsInLine) throw InvalidBoard("it is larger than 100x100");
      size = Combine(size, line->size);
      for (std::span<const Cell> cells = line->Cells((*first)->IsPacked(size)); !cells.empty();) {
        const auto end = std::ranges::find(cells.subspan(1), '/', &Cell::separator);
        if (!all_of(cells.begin(), end, &Cell::empty)) rows.push_back({line, {cells.begin(), end}});
        cells = {end, cells.end()};
      }
    }
    const auto is_blank = [](const Cell& cell) { return cell.value == 0 && !cell.empty(); };
    if (any_of(rows, [&](const Row& row) { return any_of(row.cells, is_blank); })) {
      for (Row& row : rows) std::erase_if(row.cells, std::mem_fn(&Cell::empty));
    } else if (any_of(lines, &Line::hides_cells)) {
      throw InvalidBoard("# starts a comment; if it is the blank, give --blank '#'");
    } else {
      FindEmptyCell(rows, size);
    }
    tiles = NumberTiles(rows, record);
    shape = FindShape(rows, tiles.size(), size, record);
    record.board.emplace(*shape, tiles);
  } catch (const InvalidBoard& invalid) {
    notes = std::move(record.notes);
    record = {.line = record.line, .fault = invalid.what()};
    for (int i = 0, cell = invalid.cell(); cell >= 0; cell -= rows[i++].width())
      record.line = rows[i].line->number;
  }
  if (!shape) return record;
  if (!record.board || record.is_renumbered) record.pattern = ReadPattern(rows, *shape, tiles);
  if (!record.board) record.repeating_board = ReadRepeating(*shape, tiles);
  if (record.repeating_board) record.notes = std::move(notes);
  return record;
}

Record ReadBoard(const std::string& text, const InputOptions& options) {
  Source source(text, /*may_be_file=*/false);
  std::list<Line> lines;
  std::vector<const Line*> pointers;
  for (LineReader reader{source, options.blank}; source.Has(0);) {
    if (lines.size() > kMaxCellsInLine) return Fault(0, "the board has too many lines");
    pointers.push_back(&lines.emplace_back(reader.Next()));
  }
  return MakeBoard(pointers, options.size);
}

}  // namespace puzzle::cli
