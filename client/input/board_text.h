// Makes one board from lines of cells.
#pragma once

#include "client/input/line.h"
#include "client/input/reader.h"

namespace puzzle::cli {

// The shape is `size` as far as it states one, else that of the rows, else a square.
Record MakeBoard(std::span<const Line* const> lines, Size size);
// The one board that all of `text` makes, such as a field's.
Record ReadBoard(const std::string& text, const InputOptions& options);

// Whether a board of `size` that starts with `line` is written with one character a cell.
bool IsPacked(const Line& line, Size size);
// The size that `a` and `b` state together. Throws InvalidBoard if they differ or are too large.
Size Combine(Size a, Size b);

}  // namespace puzzle::cli
