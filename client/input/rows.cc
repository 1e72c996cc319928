#include "client/input/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/failure.h"

namespace puzzle::cli {
namespace {

using Kind = Cell::Kind;

int SquareRoot(int count) { return static_cast<int>(std::sqrt(count)); }
bool IsSquare(int count) { return SquareRoot(count) * SquareRoot(count) == count; }

size_t LeadingEmpties(std::span<const Cell> cells) {
  return std::ranges::find_if_not(cells, &Cell::empty) - cells.begin();
}

std::span<const Cell> WithoutTrailingEmpties(std::span<const Cell> cells) {
  while (cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells;
}

// The column under `full` that `row`, which has one cell fewer, leaves visibly empty.
std::optional<size_t> FindHole(const Row& row, const Row& full) {
  const auto under = [&](size_t i, size_t column) {
    return row.cells[i].begin < full.cells[column].end &&
           full.cells[column].begin < row.cells[i].end;
  };
  size_t hole = 0;
  while (hole < row.cells.size() && under(hole, hole)) ++hole;
  for (size_t i = hole; i < row.cells.size(); ++i) {
    if (!under(i, i + 1)) return std::nullopt;
  }
  if (row.line->text.size() <= full.cells[hole].begin) return std::nullopt;
  if (hole == row.cells.size()) return hole;
  // Numbers of other widths can line up by chance, so a hole must have room for a tile.
  const uint32_t room = hole == 0 ? 2 : row.cells[hole - 1].end + 3;
  if (row.cells[hole].begin < std::max(room, full.cells[hole].end)) return std::nullopt;
  return hole;
}

class Builder {
 public:
  Builder(std::span<const Row> rows, std::optional<Size> size)
      : rows_(rows), size_(size), line_(rows[0].line->number) {}

  Entry Build() {
    if (!CheckCells()) return {line_, std::nullopt, std::move(fault_)};
    CollectTiles();
    if (!has_blank_) FillShortRow();
    if (!FindShape()) return {line_, std::nullopt, std::move(fault_)};
    if (!has_blank_) std::ranges::replace(tiles_, tiles_.size(), 0);  // 16 on a 4x4.
    try {
      return {line_, Board(*size_, tiles_)};
    } catch (const InvalidBoard& error) {
      return {LineOf(error.cell()), std::nullopt, error.what()};
    }
  }

 private:
  bool Refuse(const Row& row, std::string fault) {
    line_ = row.line->number;
    fault_ = std::move(fault);
    return false;
  }

  bool RefuseWord(const Row& row, const Cell& cell) {
    return Refuse(row, Quote(row.line->Text(cell)) +
                           " is not a tile; write tiles as numbers, and the blank as 0");
  }

  // Refuses words, and notes whether the blank is written. A letter is a tile only among others.
  bool CheckCells() {
    const Row* letter_row = nullptr;
    const Cell* letter = nullptr;
    int letters = 0;
    for (const Row& row : rows_) {
      for (const Cell& cell : row.cells) {
        if (cell.kind == Kind::kWord) return RefuseWord(row, cell);
        has_blank_ |= cell.blank();
        if (cell.kind != Kind::kLetter) continue;
        letter_row = &row;
        letter = &cell;
        ++letters;
      }
    }
    if (letters != 1) return true;
    if (has_blank_ || (letter->value != 0xB && letter->value != 0xE)) {
      return RefuseWord(*letter_row, *letter);
    }
    blank_letter_ = letter;  // For "blank" or "empty".
    has_blank_ = true;
    return true;
  }

  // An empty field at the edge of a single row is the blank only if the board is a cell short.
  std::span<const Cell> TrimSingleRow(std::span<const Cell> cells) const {
    const size_t leading = LeadingEmpties(cells);
    const std::span<const Cell> inner = WithoutTrailingEmpties(cells).subspan(leading);
    const int count = inner.size();
    if (std::ranges::any_of(inner, &Cell::empty) ||
        (size_ ? size_->cells() == count : IsSquare(count))) {
      return inner;
    }
    return leading > 0 ? cells.subspan(leading - 1, count + 1)
                       : cells.first(std::min<size_t>(cells.size(), count + 1));
  }

  // Empty fields are padding if the blank is written, and otherwise around the board.
  void CollectTiles() {
    size_t margin = SIZE_MAX;
    for (const Row& row : rows_) margin = std::min(margin, LeadingEmpties(row.cells));
    const bool skips_empties = has_blank_;
    tiles_.reserve(rows_.size() * rows_[0].cells.size());
    widths_.reserve(rows_.size());
    for (const Row& row : rows_) {
      const size_t before = tiles_.size();
      for (const Cell& cell : rows_.size() == 1
                                  ? TrimSingleRow(row.cells)
                                  : WithoutTrailingEmpties(row.cells).subspan(margin)) {
        if (cell.empty() && skips_empties) continue;
        has_blank_ |= cell.empty();
        tiles_.push_back(&cell == blank_letter_ ? 0 : cell.value);
      }
      widths_.push_back(tiles_.size() - before);
    }
  }

  // If just one row is a cell short, the blank is its last field, or a hole in its columns.
  void FillShortRow() {
    const size_t index = std::ranges::min_element(widths_) - widths_.begin();
    if (rows_.size() < 2 ||
        std::ranges::count(widths_, widths_[index] + 1) + 1 != std::ssize(rows_)) {
      return;
    }
    const Row& row = rows_[index];
    const Row& full = rows_[index == 0 ? 1 : 0];
    const bool apart = row.line != full.line && !row.line->in_brackets;
    const bool in_fields = full.cells.back().separator != Cell::Separator::kSpace;
    std::optional<size_t> hole;
    if (row.cells.back().empty() || (apart && in_fields)) {
      hole = widths_[index];
    } else if (apart && full.cells.size() == row.cells.size() + 1 && !row.cells[0].empty()) {
      hole = FindHole(row, full);
    }
    if (!hole) return;
    const size_t start = std::accumulate(widths_.begin(), widths_.begin() + index, size_t{0});
    tiles_.insert(tiles_.begin() + start + *hole, 0);
    ++widths_[index];
    has_blank_ = true;
  }

  bool FindShape() {
    const int height = rows_.size();
    const int width = widths_[height > 2 && widths_[1] == widths_[2] ? 1 : 0];
    const auto odd = std::ranges::find_if(widths_, [&](int other) { return other != width; });
    const Size shown{width, height};
    if (size_) {
      const bool turned = odd == widths_.end() && std::min(width, height) > 1 && shown != *size_ &&
                          shown == Size{size_->height, size_->width};
      return !turned ||
             Refuse(rows_[0], fmt::format("the size is given as {}, but the rows make {}; "
                                          "a size is WIDTHxHEIGHT",
                                          size_->ToString(), shown.ToString()));
    }
    if (odd != widths_.end()) return RefuseRagged(odd - widths_.begin(), width);
    if (height == 1) return FindSquare();
    if (width == 1 && rows_[0].line != rows_[1].line && !CheckColumn()) return false;
    size_ = shown;
    return true;
  }

  bool RefuseRagged(size_t index, int width) {
    const bool one_line = rows_.front().line == rows_.back().line;
    return Refuse(rows_[index],
                  fmt::format("{} has {} cell{}, but another has {}; give every row the same "
                              "number, with 0 for the blank",
                              one_line ? fmt::format("row {}", index + 1) : "this line",
                              widths_[index], widths_[index] == 1 ? "" : "s", width));
  }

  // Numbers on lines of their own are more often headings, or a square board, than a column.
  bool CheckColumn() {
    const int count = tiles_.size();
    if (!has_blank_) return Refuse(rows_[0], "this column has no blank; write it as 0");
    if (count < 9 || !IsSquare(count)) return true;
    return Refuse(rows_[0], fmt::format("{0} cells, one a line, could be {1}x{1} or 1x{0}; "
                                        "name the shape with --size",
                                        count, SquareRoot(count)));
  }

  bool FindSquare() {
    const int count = tiles_.size();
    if (count == 1) return Refuse(rows_[0], "one cell is no board; write a 1x1 board as 1x1:0");
    int side = SquareRoot(count);
    if (side * side == count) {
      size_ = {side, side};
      return true;
    }
    while (count % side != 0) --side;
    return Refuse(rows_[0], fmt::format("{0} cells make no square; if none is missing, is it "
                                        "{1}x{2} or {2}x{1}? Name the shape with --size, or part "
                                        "the rows with /",
                                        count, count / side, side));
  }

  uint64_t LineOf(int cell) const {
    for (size_t i = 0; i < rows_.size(); ++i) {
      cell -= widths_[i];
      if (cell < 0) return rows_[i].line->number;
    }
    return line_;
  }

  std::span<const Row> rows_;
  std::optional<Size> size_;
  uint64_t line_;
  std::string fault_;
  bool has_blank_ = false;
  const Cell* blank_letter_ = nullptr;
  std::vector<uint32_t> tiles_;
  std::vector<int> widths_;
};

}  // namespace

void AppendRows(const Line& line, std::span<const Cell> cells, std::vector<Row>& rows) {
  while (!cells.empty()) {
    const auto end = std::ranges::find_if(cells.subspan(1), &Cell::starts_row);
    const std::span<const Cell> row(cells.begin(), end);
    if (LeadingEmpties(row) < row.size()) rows.push_back({&line, row});
    cells = cells.subspan(row.size());
  }
}

Entry MakeBoard(std::span<const Row> rows, std::optional<Size> size) {
  return Builder(rows, size).Build();
}

}  // namespace puzzle::cli
