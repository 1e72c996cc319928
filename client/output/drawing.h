// Pictures of boards and solutions: for a terminal (drawing.cc), or as an SVG file (svg.cc).
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client/output/console.h"
#include "engines/puzzle/goal.h"

namespace puzzle::cli {

// Draws the board in a frame; the drawing is valid input. In colour, tiles on a cell that needs
// them are green. For a board wider than the terminal, it prints only the size.
void Draw(const Board& board, const Goal& goal, Console& console);

// Names each move and draws the board after it. Stops if Interrupted(). The moves must be legal.
void DrawSteps(Board board, std::span<const Push> moves, const Goal& goal, Console& console);

// Redraws the board in place, `speed` times a second, if it fits the terminal. Stops if
// Interrupted(). The moves must be legal.
void PlayBack(Board board, std::span<const Push> moves, const Goal& goal, double speed,
              Console& console);

inline constexpr size_t kMaxSvgMoves = 20'000;

// An SVG document that plays the moves in a loop, `speed` a second, without any script. The moves
// must be legal, and `caption` must hold no markup. Throws UsageError past kMaxSvgMoves of single
// tiles.
std::string AnimateSvg(const Board& board, std::span<const Push> moves, const Goal& goal,
                       double speed, std::string_view caption);

}  // namespace puzzle::cli
