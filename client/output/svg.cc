// A solution as an animated SVG.
#include <fmt/format.h>

#include <algorithm>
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

// Each tile's style: its place and, if it ever moves, its keyframes.
std::string TileStyles(Board board, std::span<const Move> moves, const Timeline& timeline) {
  const Size size = board.size();
  const Board start = board;
  Board goal = board;
  goal.Replay(moves);
  const auto place = [&](Tile tile, int cell) {
    return fmt::format("transform:translate({}px,{}px);fill:{}", size.Column(cell) * kCell,
                       size.Row(cell) * kCell, goal.tiles()[cell] == tile ? kHome : kAway);
  };
  std::vector<std::string> frames(size.cells());
  for (size_t i = 0; i < moves.size(); ++i) {
    const int to = board.blank();
    board.Slide(moves[i]);
    const Tile tile = board.tiles()[to];
    frames[tile] += fmt::format("{}{{{}}}{}{{{}}}", timeline.At(i), place(tile, board.blank()),
                                timeline.At(i + kSlideShare), place(tile, to));
  }
  std::string styles;
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (const Tile tile = start.tiles()[cell]; tile != 0) {
      styles += fmt::format("#t{0}{{{1};animation-name:t{0}}}\n", tile, place(tile, cell));
    }
    if (const Tile tile = goal.tiles()[cell]; !frames[tile].empty()) {
      styles +=
          fmt::format("@keyframes t{}{{{}to{{{}}}}}\n", tile, frames[tile], place(tile, cell));
    }
  }
  return styles;
}

std::string Tiles(Size size) {
  std::string tiles;
  for (int tile = 1; tile < size.cells(); ++tile) {
    tiles +=
        fmt::format(R"(<g id="t{0}" class="a"><rect x="2" y="2" width="60" height="60" rx="7"/>)"
                    R"(<text x="32" y="32" dy=".35em">{0}</text></g>)"
                    "\n",
                    tile);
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

std::string AnimateSvg(Board board, std::span<const Move> moves, double speed,
                       std::string_view caption) {
  if (moves.size() > kMaxSvgMoves) {
    throw UsageError(fmt::format("the solution has {}, and an SVG can play at most {}",
                                 Count(moves.size(), "move"), Grouped(kMaxSvgMoves)));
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
                     arg("seconds", timeline.seconds()), arg("font", size.cells() > 100 ? 20 : 28),
                     arg("first", timeline.At(0)), arg("last", timeline.At(moves.size())),
                     arg("styles", TileStyles(std::move(board), moves, timeline)),
                     arg("left", (width - size.width * kCell) / 2), arg("top", kMargin),
                     arg("tiles", Tiles(size)), arg("bar_top", size.height * kCell + 6),
                     arg("bar_width", size.width * kCell - 4), arg("home", kHome),
                     arg("caption_top", height - 14));
}

}  // namespace puzzle::cli
