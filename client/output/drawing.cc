#include "client/output/drawing.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "client/failure.h"
#include "client/output/words.h"

namespace puzzle::cli {
namespace {

using Clock = std::chrono::steady_clock;

size_t Digits(const Board& board) {
  return fmt::format_int(std::ranges::max(board.tiles())).size();
}
int Columns(const Board& board) { return board.size().width * (Digits(board) + 1) + 3; }

// Makes the move, and says what it did.
std::string Step(Board& board, Push push, size_t number, size_t count) {
  const Tile tile = board.TileOf(push);
  board.Slide(push);
  return fmt::format("Move {} of {}: slide {} {}{}", number, count, tile, TileDirection(push.move),
                     push.tiles > 1 ? fmt::format(", {} tiles in all", push.tiles) : "");
}

void SleepUntil(Clock::time_point time) {
  using namespace std::chrono_literals;
  while (Clock::now() < time && !Interrupted()) {
    std::this_thread::sleep_until(std::min(time, Clock::now() + 50ms));
  }
}

}  // namespace

void Draw(const Board& board, const Goal& goal, Console& console) {
  const Size size = board.size();
  if (console.is_terminal() && Columns(board) > console.Columns()) {
    console.Print("(a {} board, wider than this terminal)\n", size.ToString());
    return;
  }
  const std::string rule = '+' + std::string(Columns(board) - 2, '-') + "+\n";
  const size_t digits = Digits(board);
  std::string text = rule;
  for (int cell = 0; cell < size.cells(); ++cell) {
    const Tile tile = board.tiles()[cell];
    const fmt::format_int number(tile);
    const std::string_view label = tile == 0 ? "_" : number.c_str();
    const bool green =
        console.has_colour() && tile != 0 && goal.ClassOf(tile) == goal.cells()[cell];
    if (size.Column(cell) == 0) text += '|';
    text.append(digits + 1 - label.size(), ' ');
    if (green) text += "\x1B[32m";
    text += label;
    if (green) text += "\x1B[m";
    if (size.Column(cell) == size.width - 1) text += " |\n";
  }
  console.Write(text += rule);
}

void DrawSteps(Board board, std::span<const Push> moves, const Goal& goal, Console& console) {
  for (size_t i = 0; i < moves.size() && !Interrupted(); ++i) {
    console.Print("\n{}\n", Step(board, moves[i], i + 1, moves.size()));
    Draw(board, goal, console);
  }
}

void PlayBack(Board board, std::span<const Push> moves, const Goal& goal, double speed,
              Console& console) {
  const int lines = board.size().height + 3;
  if (lines >= console.Rows() || Columns(board) > console.Columns()) {
    console.Note("the terminal is too small to play this board; enlarge it, or use --svg");
    return;
  }
  const auto pause = std::chrono::round<Clock::duration>(std::chrono::duration<double>(1 / speed));
  console.Write("\nStart\n");
  Draw(board, goal, console);
  Clock::time_point next = Clock::now();
  for (size_t i = 0; i < moves.size(); ++i) {
    console.Flush();
    SleepUntil(next += pause);
    if (Interrupted()) return;
    console.Print("\x1B[{}F{}\x1B[K\n", lines, Step(board, moves[i], i + 1, moves.size()));
    Draw(board, goal, console);
  }
}

}  // namespace puzzle::cli
