#include "engines/puzzle/notation.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace puzzle {
namespace {

constexpr std::array kDirections = {"up", "left", "right", "down"};
constexpr std::array kArrows = {"↑", "←", "→", "↓", "⬆", "⬅", "➡", "⬇", "^", "<", ">", "v"};
constexpr std::string_view kExpectedDirection =
    "U, D, L, R or their words, or else only arrows (a count comes right after, as in R3)";

// Walks a text of moves.
class Cursor {
 public:
  Cursor(std::string_view text, Checkpoint checkpoint) : text_(text), checkpoint_(checkpoint) {}

  // Skips separators, and returns whether anything follows.
  bool Advance() {
    constexpr std::string_view kSeparators = " \t\r\n,;[](){}\"'";
    // A byte order mark, a hard space, and the sign that makes an arrow an emoji.
    constexpr std::array kInvisibles = {"\uFEFF", "\u00A0", "\uFE0F"};
    while (at_ < text_.size()) {
      if (++steps_ % kStepsPerCheckpoint == 0) checkpoint_();
      if (absl::ascii_isalnum(text_[at_])) return true;
      if (has_letters_ && (Take("->") || Take("-") || Take("."))) continue;
      if (kSeparators.find(text_[at_]) != kSeparators.npos) {
        ++at_;
      } else if (std::ranges::none_of(kInvisibles, [&](const char* sign) { return Take(sign); })) {
        return true;
      }
    }
    return false;
  }

  bool AtDigit() const { return at_ < text_.size() && absl::ascii_isdigit(text_[at_]); }

  uint32_t Number() {
    uint32_t number = 0;
    const auto [end, error] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), number);
    if (error == std::errc::result_out_of_range) Fail("a smaller number");
    if (error != std::errc()) Fail("a tile number (letters need the notation blank or tile)");
    at_ = end - text_.data();
    return number;
  }

  Move Direction() {
    const std::optional<Move> letter = MoveFromLetter(absl::ascii_toupper(text_[at_]));
    // Between words, an arrow more likely separates than moves. So the two are never mixed.
    (letter ? has_letters_ : has_arrows_) = true;
    if (has_letters_ && has_arrows_) Fail(kExpectedDirection);
    if (letter) {
      if (!Take(kDirections[static_cast<int>(*letter)])) ++at_;
      return *letter;
    }
    for (size_t i = 0; i < kArrows.size(); ++i) {
      if (Take(kArrows[i])) return kMoves[i % kMoves.size()];
    }
    Fail(kExpectedDirection);
  }

 private:
  static constexpr int kStepsPerCheckpoint = 4096;

  bool Take(std::string_view word) {
    const std::string_view rest = text_.substr(at_, word.size());
    const bool is_there = std::ranges::equal(rest, word, {}, absl::ascii_tolower);
    if (is_there) at_ += word.size();
    return is_there;
  }

  [[noreturn]] void Fail(std::string_view expected) const {
    const unsigned char found = text_[at_];
    throw InvalidMoves(fmt::format("the moves have {} at character {}; expected {}",
                                   absl::ascii_isgraph(found) ? fmt::format("'{}'", text_[at_])
                                                              : fmt::format("byte {:#04x}", found),
                                   at_ + 1, expected));
  }

  std::string_view text_;
  Checkpoint checkpoint_;
  size_t at_ = 0;
  size_t steps_ = 0;
  bool has_letters_ = false;
  bool has_arrows_ = false;
};

void CheckCount(size_t moves) {
  if (moves > kMaxMoves) throw InvalidMoves(fmt::format("there are more than {} moves", kMaxMoves));
}

// The push whose far tile is `tile`. Throws InvalidMoves if there are several.
std::optional<Push> FindPush(const Board& board, Metric metric, uint32_t tile) {
  std::optional<Push> found;
  ForEachPush(metric, board.size(), board.blank(), [&](Push push) {
    if (board.TileOf(push) != tile) return;
    if (!std::exchange(found, push)) return;
    throw InvalidMoves(
        fmt::format("two tiles numbered {} could slide; give the moves as directions", tile));
  });
  return found;
}

std::string WhyNoPush(const Board& board, Metric metric, uint32_t tile) {
  if (tile == 0 || std::ranges::count(board.tiles(), tile) == 0) {
    return fmt::format("there is no tile {}", tile);
  }
  if (metric == Metric::kSlides) return fmt::format("tile {} is not in line with the blank", tile);
  bool is_in_line = false;
  ForEachPush(Metric::kSlides, board.size(), board.blank(),
              [&](Push push) { is_in_line |= board.TileOf(push) == tile; });
  return fmt::format("tile {} is not next to the blank{}", tile,
                     is_in_line ? ", and only the metric slides pushes a line" : "");
}

Play PlayNumbers(const Board& board, Metric metric, Cursor cursor) {
  Play play{Notation::kNumbers, {}, board};
  for (size_t count = 1; cursor.Advance(); ++count) {
    CheckCount(std::max(count, play.moves.size()));
    const uint32_t tile = cursor.Number();
    if (!play.illegal.empty()) continue;  // The rest must still be readable.
    if (const std::optional<Push> push = FindPush(play.reached, metric, tile)) {
      play.reached.Slide(*push);
      play.moves.insert(play.moves.end(), push->tiles, push->move);
    } else {
      play.illegal = WhyNoPush(play.reached, metric, tile);
    }
  }
  CheckCount(play.moves.size());
  return play;
}

// A run as long as the longest side is illegal on any board, so no more of it is kept.
Moves ReadLetters(Cursor cursor) {
  Moves letters;
  size_t total = 0;
  while (cursor.Advance()) {
    const Move move = cursor.Direction();
    const size_t count = cursor.AtDigit() ? cursor.Number() : 1;
    if (count == 0) throw InvalidMoves("a count after a letter must be at least 1");
    CheckCount(total += count);
    letters.insert(letters.end(), std::min<size_t>(count, kMaxSide), move);
  }
  return letters;
}

Play PlayLetters(const Board& board, Moves letters, Notation notation, Checkpoint checkpoint) {
  Play play{notation, std::move(letters), board};
  if (notation == Notation::kTile) std::ranges::transform(play.moves, play.moves.begin(), Opposite);
  const size_t legal = Replay(play.reached, play.moves, checkpoint);
  if (legal < play.moves.size()) {
    const Move move = play.moves[legal];
    play.illegal =
        notation == Notation::kTile
            ? fmt::format("no tile can slide {}", kDirections[static_cast<int>(Opposite(move))])
            : fmt::format("the blank cannot go {}", kDirections[static_cast<int>(move)]);
    play.moves.resize(legal);
  }
  return play;
}

}  // namespace

Play ReadMoves(const Board& board, std::string_view text, std::optional<Notation> notation,
               Metric metric, Checkpoint checkpoint) {
  Cursor cursor(text, checkpoint);
  if (!notation && (!cursor.Advance() || cursor.AtDigit())) notation = Notation::kNumbers;
  if (notation == Notation::kNumbers) return PlayNumbers(board, metric, cursor);
  Moves letters = ReadLetters(cursor);
  if (notation) return PlayLetters(board, std::move(letters), *notation, checkpoint);

  Play blank = PlayLetters(board, letters, Notation::kBlank, checkpoint);
  Play tile = PlayLetters(board, std::move(letters), Notation::kTile, checkpoint);
  if (blank.illegal.empty() != tile.illegal.empty())
    return std::move(blank.illegal.empty() ? blank : tile);
  throw InvalidMoves(
      (blank.illegal.empty()
           ? "the letters are legal both as moves of the blank and as moves of the tiles"
           : fmt::format("the letters fail at move {} as moves of the blank, and at move {} as "
                         "moves of the tiles",
                         blank.moves.size() + 1, tile.moves.size() + 1)) +
      "; give the notation: blank or tile");
}

std::string WriteMoves(Board board, std::span<const Move> moves, Notation notation, Metric metric) {
  std::string text;
  const auto append = [&](const fmt::format_int& number) {
    text.append(number.data(), number.size());
  };
  for (const Push push : Pushes(metric, moves)) {
    if (notation == Notation::kNumbers) {
      if (!text.empty()) text += ' ';
      append(fmt::format_int(board.TileOf(push)));
      board.Slide(push);
    } else {
      text += Letter(notation == Notation::kBlank ? push.move : Opposite(push.move));
      if (push.tiles > 1) append(fmt::format_int(push.tiles));
    }
  }
  return text;
}

}  // namespace puzzle
