// The cells that one line of text holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/input/splitter.h"
#include "engines/puzzle/grid.h"

namespace puzzle::cli {

struct Cell {
  enum class Kind : uint8_t {
    kNumber,
    kLetter,  // A to F, for 10 to 15.
    kSign,    // For the blank.
    kEmpty,   // A field with nothing in it: the blank, or a spreadsheet's padding.
    kWord,    // Anything else.
  };
  // What stands before a cell, from the weakest to the strongest.
  enum class Separator : uint8_t { kSpace, kComma, kSemicolon, kSlash };

  Kind kind = Kind::kEmpty;
  Separator separator = Separator::kSpace;
  bool starts_row = false;
  uint32_t value = 0;  // 0 unless it is a number or a letter.
  uint32_t begin = 0;  // Its place in the line's text.
  uint32_t end = 0;

  bool empty() const { return kind == Kind::kEmpty; }
  bool blank() const { return kind == Kind::kSign || (kind == Kind::kNumber && value == 0); }
};

// [LABEL ":"] [SIZE] ROW {"/" ROW}
struct Line : LineText {
  static constexpr int kMaxPacked = 16;  // Cells.

  explicit Line(LineText line);

  std::string_view Text(const Cell& cell) const {
    return std::string_view(text).substr(cell.begin, cell.end - cell.begin);
  }

  // The first cell that is not empty. There must be one.
  const Cell& First() const;

  // Whether at least half of it is words.
  bool IsTitle() const;

  // Whether it only draws a rule, as in "+---+".
  bool IsRule() const;

  bool labelled = false;
  bool names_goal = false;   // In its label.
  std::optional<Size> size;  // Not yet checked against the limits.
  Size fields;               // Any width or height that the label names, as JSON does; else 0.
  std::vector<Cell> cells;
  std::vector<Cell> packed;  // One for each character, if the line can be read so: "413/726/058".
  int rows = 0;
  int filled = 0;          // Cells that are not empty.
  bool after_gap = false;  // Whether an empty line comes before it. For the caller to set.
};

// "4x3", with nothing else. The sides are not checked against the limits.
std::optional<Size> ParseSize(std::string_view text);

}  // namespace puzzle::cli
