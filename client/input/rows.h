// Makes one board from rows of cells.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/input/line.h"
#include "engines/puzzle/board.h"

namespace puzzle::cli {

// A board of the input, or a bad board in its place.
struct Entry {
  uint64_t line = 0;  // Where the board starts, or where it goes wrong.
  std::optional<Board> board;
  std::string fault;  // Without a board: the cause and the fix, safe to print.
};

// Points into a line.
struct Row {
  const Line* line;
  std::span<const Cell> cells;
};

// Appends the rows that `cells`, which are `line`'s, make. A row of empty fields is none.
void AppendRows(const Line& line, std::span<const Cell> cells, std::vector<Row>& rows);

// The shape is `size` if there is one, else that of several rows, else a square. Needs a row.
Entry MakeBoard(std::span<const Row> rows, std::optional<Size> size);

}  // namespace puzzle::cli
