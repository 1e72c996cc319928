// Splits plain text into lines, and each line into cells.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "client/input/source.h"
#include "engines/puzzle/grid.h"

namespace puzzle::cli {

inline constexpr int kMaxPacked = 16;  // Cells.
inline constexpr int kCellsOf3x3 = 9;
inline constexpr size_t kMaxCellsInLine = 2 * kMaxSide * kMaxSide;  // With room for padding.

struct Cell {
  // A letter is A to F, for 10 to 15. An empty field is the blank, or a spreadsheet's padding.
  enum class Kind : uint8_t { kNumber, kLetter, kBlank, kEmpty, kWord };
  bool empty() const { return kind == Kind::kEmpty; }
  bool is_tile() const { return kind < Kind::kEmpty && value <= kMaxSide * kMaxSide; }

  Kind kind = Kind::kEmpty;
  bool is_star = false;  // In a goal it is an open cell. Elsewhere it is a sign for the blank.
  char separator = ' ';  // The one before it. It is '/' at the start of any row but the first.
  uint32_t value = 0;    // 0 unless it is a number or a letter.
  uint32_t begin = 0;    // Its place in the line's text.
  uint32_t end = 0;
};

// [LABEL ":"] [SIZE ":"] ROW {"/" ROW}
struct Line {
  std::string Text(Cell cell) const { return text.substr(cell.begin, cell.end - cell.begin); }
  // Whether a board of size `s` that starts here has one character a cell; and the cells if so.
  bool IsPacked(Size s) const {
    return s.cells() <= kMaxPacked && packed.size() > 2U * (s.width > 2);
  }
  auto& Cells(bool is_packed) const { return is_packed && !packed.empty() ? packed : cells; }
  const Cell& First() const { return *std::ranges::find_if_not(cells, &Cell::empty); }
  bool IsEmpty() const { return filled == 0 && label.empty() && size == Size{}; }
  int Width() const { return packed.size() > 2 ? packed.size() : filled; }
  bool is_short() const { return filled <= 2 && rows == 1 && packed.size() < kCellsOf3x3 - 1; }

  uint64_t number = 0;
  std::string text;  // Without its comment and brackets.
  std::string label;
  Size size;  // 0x0 for none. Not yet checked against the limits.
  std::vector<Cell> cells;
  std::vector<Cell> packed;  // One for each character, if the line can be read so: "413/726/058".
  int rows = 0;
  int filled = 0;            // Cells that are not empty.
  bool is_title = false;     // Mostly words, with no number that could be a packed board.
  bool ends_board = false;   // By the outer bracket of nested ones.
  bool is_ignored = false;   // Only a comment, a bracket, or a rule such as "+---+".
  bool hides_cells = false;  // Whether its "#" may be the blank, and not the start of a comment.
};

// What stands in a pair of brackets counts as a line, so an array of any length streams.
struct LineReader {
  Line Next();

  Source& source;
  std::string_view blank;     // One more sign for the blank.
  bool is_innermost = false;  // Whether the last bracket was an opening one.
};

bool MayHoldBoard(std::string_view text);  // Whether it has as many digits as a 3x3.
Size ParseSize(std::string_view text);  // "4x3", with sides below 10,000; 0x0 for any other text.
std::optional<uint32_t> ParseNumber(std::string_view word);  // "7", "07" or "7.0".

}  // namespace puzzle::cli
