#include "daemon/solving/generator.h"

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"
#include "daemon/solving/scramble.h"
#include "engines/flood/flood.h"

namespace puzzle::daemon {
namespace {

constexpr uint64_t kMaxDistinctBoards = 1'000'000;
// Up to this many cells, breadth-first search can afford every board there is. On larger boards it
// visits at most this many, and this many more for each board wanted.
constexpr int kMaxListedCells = 10;
constexpr uint64_t kMaxListedBoards = 2048;
constexpr uint64_t kMaxListedPerBoard = 16;
// Past this many cells, no proof is in sight unless the walk to a board is nearly a shortest one.
constexpr int kMaxWanderingCells = 25;
// On such boards and past this length, one wasted move in the walk can put the proof out of reach.
constexpr int kMaxSearchedLength = 60;

// A length that no board exceeds, where one is known. The figures are from published exhaustive
// searches with the blank's home in a corner; another home adds at most its distance from there.
std::optional<int> Diameter(const Position& goal) {
  static const std::map<Size, int> kDiameters = {
      {{4, 3}, 53}, {{5, 3}, 84}, {{6, 2}, 80}, {{7, 2}, 108}, {{8, 2}, 140}};
  if (goal.size == Size{4, 4}) return 80;  // For every home.
  const auto known = kDiameters.find(goal.size);
  if (known == kDiameters.end()) return std::nullopt;
  return known->second + goal.size.Distance(0, goal.blank_home);
}

Failure TooLong(Size size, int longest, int length) {
  return {
      kImpossibleLength,
      fmt::format("no {} board needs {} moves: none needs more than {}; ask for a shorter length",
                  size.ToString(), length, longest),
      "length"};
}

}  // namespace

Generator::Generator(RequestContext& context, BoardSpec spec)
    : context_(context), spec_(std::move(spec)), random_(spec_.seed) {
  const Size size = spec_.goal.size();
  if (size.cells() == 1) {
    throw Failure(kImpossibleLength, "a 1x1 board is always solved; ask for a larger size",
                  "width");
  }
  if (!spec_.length) return;
  const int length = *spec_.length;
  if (length == 0) {
    throw Failure(kImpossibleLength, "only the goal needs 0 moves; ask for at least 1", "length");
  }
  const auto longest = Diameter(Canonicalize(spec_.goal, spec_.goal).position);
  if (longest && length > *longest) throw TooLong(size, *longest, length);
  if (spec_.count > kMaxDistinctBoards) {
    throw Failure(kInvalidField,
                  fmt::format("with a length, the count must be at most {}", kMaxDistinctBoards),
                  "count");
  }
  RequireProver(context.runtime().registry, spec_.engine, size);
  // A wandering walk ends about two ninths further from the goal than linear conflicts say.
  scramble_distance_ = size.cells() > kMaxWanderingCells ? length : length - length / 9 * 2;
}

std::optional<Board> Generator::Next() {
  if (made_ == spec_.count || limit_ != Limit::kNone) return std::nullopt;
  const RequestContext::Scope scope(context_, spec_.per_board);
  context_.Poll();
  limit_ = context_.Reached();
  if (limit_ != Limit::kNone) return std::nullopt;
  std::optional<Board> board;
  if (!spec_.length) {
    do {
      board = RandomBoard(spec_.goal, random_);
    } while (board == spec_.goal);
  } else {
    if (made_ == 0) DrawFromLayer();
    board = drawn_.empty() ? ScrambleUntilExact() : std::move(drawn_[made_]);
  }
  made_ += board.has_value();
  return board;
}

// Lists every board of the length by breadth-first search, and draws among them, unless there are
// far more boards to list than to make.
void Generator::DrawFromLayer() {
  const Size size = spec_.goal.size();
  const int length = *spec_.length;
  const bool is_tiny = size.cells() <= kMaxListedCells || std::min(size.width, size.height) == 1;
  const uint64_t most = is_tiny ? UINT64_MAX : kMaxListedBoards + kMaxListedPerBoard * spec_.count;
  const Position goal = SolvedPosition(size, spec_.goal.blank());
  const auto draw = [&](auto& layers) {
    for (int depth = 0; depth < length; ++depth) {
      if (layers.boards_seen() > most || !layers.Grow(flood::Side::kStart)) return;
      if (layers.layer_size(flood::Side::kStart) == 0) throw TooLong(size, depth, length);
    }
    const uint64_t boards = layers.layer_size(flood::Side::kStart);
    if (boards < spec_.count) {
      throw Failure(kImpossibleLength,
                    fmt::format("the {} boards that need exactly {} moves number only {}; ask for "
                                "fewer",
                                size.ToString(), length, boards),
                    "count");
    }
    memory_.Resize(spec_.count * StoredBytes(size));
    // A shuffle that stores only the places that it has changed.
    std::map<uint64_t, uint64_t> swapped;
    const auto at = [&](uint64_t i) { return swapped.contains(i) ? swapped[i] : i; };
    for (uint64_t i = 0; i < spec_.count && context_.Poll(); ++i) {
      const uint64_t pick = i + random_.Below(boards - i);
      drawn_.emplace_back(spec_.goal).Replay(layers.PathToLayer(at(pick)));
      const uint64_t displaced = at(i);
      swapped[pick] = displaced;
    }
  };
  try {
    const EngineCall call(context_);
    flood::WithFlood(Host(call.abi()), goal, /*seek_goal=*/false, draw);
    limit_ = context_.Reached();
  } catch (const std::bad_alloc&) {
    limit_ = Limit::kMemory;
  }
  if (limit_ != Limit::kNone) drawn_.clear();
}

// Scrambles candidates until one is new, and proves to have the length.
std::optional<Board> Generator::ScrambleUntilExact() {
  const Size size = spec_.goal.size();
  const int length = *spec_.length;
  const Position goal = SolvedPosition(size, spec_.goal.blank());
  const bool wander = size.cells() <= kMaxWanderingCells;
  while (limit_ == Limit::kNone) {
    Moves walk = Scramble(context_, goal, scramble_distance_, wander, random_);
    if (!wander && length > kMaxSearchedLength && std::ssize(walk) != length) {
      walk = ScrambleOutwards(context_, goal, length, random_).value_or(walk);
    }
    limit_ = context_.Reached();
    if (limit_ != Limit::kNone) break;
    Board board = spec_.goal;
    board.Replay(walk);
    if (scrambled_.contains(board.tiles())) {
      // The boards at this distance may be used up.
      if (random_.Below(2) == 0)
        scramble_distance_ = std::max(scramble_distance_ - 2, 2 - length % 2);
    } else if (HasExactLength(board, std::ssize(walk))) {
      if (memory_.TryResize(memory_.bytes() + StoredBytes(size))) {
        scrambled_.insert(board.tiles());
        return board;
      }
      limit_ = Limit::kMemory;
    }
  }
  return std::nullopt;
}

// If the board is too easy or too hard, the next candidate is scrambled further or less far.
bool Generator::HasExactLength(const Board& board, int walk_length) {
  const int length = *spec_.length;
  const Question question{board, spec_.goal, spec_.engine};
  const Answer shorter = SolveWithin(context_, question, board, length - 2, 0);
  limit_ = shorter.limit;
  if (shorter.length() < length) scramble_distance_ = std::min(scramble_distance_ + 2, length);
  if (shorter.length() < length || limit_ != Limit::kNone) return false;
  if (walk_length <= length) return true;
  const Answer exact = SolveWithin(context_, question, board, length, length);
  limit_ = exact.limit;
  if (exact.length() > length)
    scramble_distance_ = std::max(scramble_distance_ - 2, 2 - length % 2);
  return exact.length() <= length;
}

}  // namespace puzzle::daemon
