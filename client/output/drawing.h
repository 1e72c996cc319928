// Pictures of boards and solutions: for a terminal (drawing.cc), or as an SVG file (svg.cc).
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client/output/console.h"
#include "engines/puzzle/board.h"

namespace puzzle::cli {

// Draws the board in a frame; the drawing is valid input. In colour, tiles that are where `goal`
// has them are green. For a board wider than the terminal, it prints only the size.
void Draw(const Board& board, const Board& goal, Console& console);

// Names each move and draws the board after it. Stops if Interrupted(). The moves must be legal.
void DrawSteps(Board board, std::span<const Move> moves, const Board& goal, Console& console);

// Redraws the board in place, `speed` times a second, if it fits the terminal. Stops if
// Interrupted(). The moves must be legal.
void PlayBack(Board board, std::span<const Move> moves, const Board& goal, double speed,
              Console& console);

inline constexpr size_t kMaxSvgMoves = 20'000;

// An SVG document that plays the moves in a loop, `speed` a second, without any script. The moves
// must be legal, and `caption` must hold no markup. Throws UsageError past kMaxSvgMoves.
std::string AnimateSvg(Board board, std::span<const Move> moves, double speed,
                       std::string_view caption);

}  // namespace puzzle::cli
