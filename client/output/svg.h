// A solution as a picture that moves.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engines/puzzle/board.h"

namespace puzzle::cli {

inline constexpr size_t kMaxSvgMoves = 20'000;

// An SVG document that plays the moves in a loop, `speed` a second, without any script. The moves
// must be legal, and `caption` must hold no markup. Throws UsageError past kMaxSvgMoves.
std::string AnimateSvg(Board board, std::span<const Move> moves, double speed,
                       std::string_view caption);

}  // namespace puzzle::cli
