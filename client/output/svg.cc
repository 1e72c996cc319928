// A solution as an animated SVG.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "client/failure.h"
#include "client/output/drawing.h"
#include "client/output/words.h"

namespace puzzle::cli {
namespace {

constexpr int kCell = 64;
constexpr int kMargin = 10;
constexpr int kFooter = 34;
constexpr int kLeastWidth = 212;      // Room for the caption.
constexpr int kMostPixels = 960;      // A larger picture is scaled down.
constexpr double kRestSeconds = 1.5;  // The pause on the first and on the last board.
constexpr double kSlideShare = 0.8;   // The share of a move's time in which its tile moves.
constexpr std::string_view kAway = "#e9a23b";
constexpr std::string_view kHome = "#5fc08b";

// Turns a count of moves into a percentage of the loop.
struct Timeline {
  double speed;
  size_t moves;

  double seconds() const { return moves / speed + 2 * kRestSeconds; }
  std::string At(double move) const {
    return fmt::format("{:.{}f}%", 100 * (kRestSeconds + move / speed) / seconds(),
                       moves > 200 ? 5 : 2);
  }
};

// Each tile's style: its place and, if it ever moves, its keyframes. Numbers may repeat, so a tile
// is known by the cell that it starts on.
std::string TileStyles(const Board& board, std::span<const Push> moves, const Goal& goal,
                       const Timeline& timeline) {
  const Size size = board.size();
  const auto place = [&](int tile, int cell) {
    const bool is_home = goal.ClassOf(board.tiles()[tile]) == goal.cells()[cell];
    return fmt::format("transform:translate({}px,{}px);fill:{}", size.Column(cell) * kCell,
                       size.Row(cell) * kCell, is_home ? kHome : kAway);
  };
  std::vector<int> tiles(size.cells());  // By cell.
  std::iota(tiles.begin(), tiles.end(), 0);
  std::vector<std::string> frames(size.cells());
  int blank = board.blank();
  for (size_t i = 0; i < moves.size(); ++i) {
    for (int pushed = 0; pushed < moves[i].tiles; ++pushed) {
      const int to = std::exchange(blank, blank + size.Step(moves[i].move));
      std::swap(tiles[to], tiles[blank]);
      const int tile = tiles[to];
      frames[tile] += fmt::format("{}{{{}}}{}{{{}}}", timeline.At(i), place(tile, blank),
                                  timeline.At(i + kSlideShare), place(tile, to));
    }
  }
  std::string styles;
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell != board.blank()) {
      styles += fmt::format("#t{0}{{{1};animation-name:t{0}}}\n", cell, place(cell, cell));
    }
    if (const int tile = tiles[cell]; !frames[tile].empty()) {
      styles +=
          fmt::format("@keyframes t{}{{{}to{{{}}}}}\n", tile, frames[tile], place(tile, cell));
    }
  }
  return styles;
}

std::string Tiles(const Board& board) {
  std::string tiles;
  for (int cell = 0; cell < board.size().cells(); ++cell) {
    if (cell == board.blank()) continue;
    tiles +=
        fmt::format(R"(<g id="t{}" class="a"><rect x="2" y="2" width="60" height="60" rx="7"/>)"
                    R"(<text x="32" y="32" dy=".35em">{}</text></g>)"
                    "\n",
                    cell, board.tiles()[cell]);
  }
  return tiles;
}

constexpr std::string_view kDocument =
    R"svg(<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" width="{shown_width:.0f}" height="{shown_height:.0f}" font-family="sans-serif" text-anchor="middle">
<title>A {size} sliding-tile puzzle: {caption}</title>
<style>
.a{{animation:{seconds:.3f}s ease-in-out infinite}}
.a text{{fill:#1c2330;font-size:{font}px;font-weight:bold}}
#bar{{transform:scaleX(0);animation-name:bar;animation-timing-function:linear}}
@keyframes bar{{{first}{{transform:scaleX(0)}}{last},to{{transform:scaleX(1)}}}}
{styles}@media (prefers-reduced-motion){{.a{{animation-play-state:paused}}}}
</style>
<rect width="{width}" height="{height}" rx="14" fill="#1c2330"/>
<g transform="translate({left} {top})">
{tiles}<g transform="translate(2 {bar_top})"><rect id="bar" class="a" width="{bar_width}" height="3" fill="{home}"/></g>
</g>
<text x="50%" y="{caption_top}" font-size="13" fill="#dfe5ee">{caption}</text>
</svg>
)svg";

}  // namespace

std::string AnimateSvg(const Board& board, std::span<const Push> moves, const Goal& goal,
                       double speed, std::string_view caption) {
  size_t tile_moves = 0;
  for (const Push push : moves) tile_moves += push.tiles;
  if (tile_moves > kMaxSvgMoves) {
    throw UsageError(fmt::format("the solution has {}, and an SVG can play at most {}",
                                 Count(tile_moves, "move"), Grouped(kMaxSvgMoves)));
  }
  using fmt::arg;
  const Size size = board.size();
  const Timeline timeline{speed, moves.size()};
  const int width = std::max(kLeastWidth, size.width * kCell + 2 * kMargin);
  const int height = size.height * kCell + 2 * kMargin + kFooter;
  const double scale = std::min(1.0, static_cast<double>(kMostPixels) / std::max(width, height));
  return fmt::format(fmt::runtime(kDocument), arg("width", width), arg("height", height),
                     arg("shown_width", width * scale), arg("shown_height", height * scale),
                     arg("size", size.ToString()), arg("caption", caption),
                     arg("seconds", timeline.seconds()),
                     arg("font", std::ranges::max(board.tiles()) > 99 ? 20 : 28),
                     arg("first", timeline.At(0)), arg("last", timeline.At(moves.size())),
                     arg("styles", TileStyles(board, moves, goal, timeline)),
                     arg("left", (width - size.width * kCell) / 2), arg("top", kMargin),
                     arg("tiles", Tiles(board)), arg("bar_top", size.height * kCell + 6),
                     arg("bar_width", size.width * kCell - 4), arg("home", kHome),
                     arg("caption_top", height - 14));
}

}  // namespace puzzle::cli
