#include "daemon/solving/generator.h"

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/resources.h"
#include "daemon/solving/scramble.h"
#include "engines/api/host.h"
#include "engines/flood/flood.h"

namespace puzzle::daemon {
namespace {

constexpr uint64_t kMaxDistinctBoards = 1'000'000;
// Up to here the census can afford every board there is.
constexpr int kMaxCensusCells = 10;
// Past this no proof is in sight unless the walk to a board is nearly a shortest one.
constexpr int kMaxWanderingCells = 25;

// A length that no board exceeds, where one is known. The figures are from published exhaustive
// searches with the blank's home in a corner; another home adds at most its distance from there.
std::optional<int> LongestSolution(const Position& goal) {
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

uint64_t BytesOf(const Board& board) { return 128 + board.tiles().size() * sizeof(Tile); }

}  // namespace

Generator::Generator(Effort& effort, Order order)
    : effort_(effort), order_(std::move(order)), random_(order_.seed) {
  const Size size = order_.goal.size();
  if (size.cells() == 1) {
    throw Failure(kImpossibleLength, "a 1x1 board is always solved; ask for a larger size",
                  "width");
  }
  if (!order_.length) return;
  const int length = *order_.length;
  if (length == 0) {
    throw Failure(kImpossibleLength, "only the goal needs 0 moves; ask for at least 1", "length");
  }
  const auto longest = LongestSolution(Canonicalize(order_.goal, order_.goal).position);
  if (longest && length > *longest) throw TooLong(size, *longest, length);
  if (order_.count > kMaxDistinctBoards) {
    throw Failure(kInvalidField,
                  fmt::format("with a length, the count must be at most {}", kMaxDistinctBoards),
                  "count");
  }
  RequireProver(effort.resources().registry, order_.engine, size);
  aim_ = size.cells() > kMaxWanderingCells ? length : length - length / 9 * 2;
}

std::optional<Board> Generator::Next() {
  if (made_ == order_.count || limit_ != Limit::kNone) return std::nullopt;
  effort_.Renew();
  effort_.Poll();
  limit_ = effort_.Reached();
  if (limit_ != Limit::kNone) return std::nullopt;
  std::optional<Board> board;
  if (!order_.length) {
    do {
      board = RandomBoard(order_.goal, random_);
    } while (board == order_.goal);
  } else {
    if (made_ == 0) TryCensus();
    board = drawn_.empty() ? Hunt() : std::move(drawn_[made_]);
  }
  made_ += board.has_value();
  return board;
}

// Lists every board of the length and draws among them, unless that is far more work than the order
// is worth. It gives up only past layers that hold many times the boards ordered.
void Generator::TryCensus() {
  const Size size = order_.goal.size();
  const int length = *order_.length;
  const uint64_t most = size.cells() <= kMaxCensusCells || std::min(size.width, size.height) == 1
                            ? UINT64_MAX
                            : 2048 + 16 * order_.count;
  const auto take_census = [&](Host host, auto& layers) {
    for (int depth = 0; depth < length; ++depth) {
      if (layers.boards_seen() > most || !layers.Grow(flood::Side::kStart)) return;
      if (layers.layer_size(flood::Side::kStart) == 0) throw TooLong(size, depth, length);
    }
    const uint64_t boards = layers.layer_size(flood::Side::kStart);
    if (boards < order_.count) {
      throw Failure(kImpossibleLength,
                    fmt::format("the {} boards that need exactly {} moves number only {}; ask for "
                                "fewer",
                                size.ToString(), length, boards),
                    "count");
    }
    if (!effort_.Reserve(order_.count * BytesOf(order_.goal))) throw std::bad_alloc();
    // A shuffle that stores only the places that it has changed.
    absl::flat_hash_map<uint64_t, uint64_t> swapped;
    const auto at = [&](uint64_t i) { return swapped.contains(i) ? swapped[i] : i; };
    for (uint64_t i = 0; i < order_.count && host.Poll(); ++i) {
      const uint64_t pick = i + random_.Below(boards - i);
      drawn_.emplace_back(order_.goal).Replay(layers.PathToLayer(at(pick)));
      const uint64_t displaced = at(i);
      swapped[pick] = displaced;
    }
  };
  const EngineCall call(effort_, "", {});
  const Host host(call.host());
  try {
    flood::WithFlood(host, SolvedPosition(size, order_.goal.blank()), false,
                     [&](auto& layers) { take_census(host, layers); });
    limit_ = effort_.Reached();
  } catch (const std::bad_alloc&) {
    limit_ = Limit::kMemory;
  }
  if (limit_ != Limit::kNone) drawn_.clear();
}

// Scrambles to a chosen linear-conflict distance, keeps the board if it proves to have the length,
// and otherwise aims higher or lower.
std::optional<Board> Generator::Hunt() {
  const int length = *order_.length;
  const bool wander = order_.goal.size().cells() <= kMaxWanderingCells;
  while (limit_ == Limit::kNone) {
    const Moves walk = Scramble(order_.goal.size(), order_.goal.blank(), aim_, wander, random_,
                                [&] { return effort_.Poll(); });
    limit_ = effort_.Reached();
    if (limit_ != Limit::kNone) break;
    Question question{.board = order_.goal, .goal = order_.goal, .engine = order_.engine};
    question.board.Replay(walk);
    if (hunted_.contains(question.board.tiles())) {
      if (random_.Below(2) == 0) aim_ = std::max(aim_ - 2, 2 - length % 2);  // It may be used up.
      continue;
    }

    const Answer shorter = SolveWithin(effort_, question, question.board, length - 2, 0);
    limit_ = shorter.limit;
    if (limit_ != Limit::kNone) break;
    if (shorter.length() < length) {
      aim_ = std::min(aim_ + 2, length);
      continue;
    }
    if (std::ssize(walk) > length) {
      const Answer exact = SolveWithin(effort_, question, question.board, length, length);
      limit_ = exact.limit;
      if (exact.length() > length) {
        aim_ = std::max(aim_ - 2, 2 - length % 2);
        continue;
      }
    }
    if (!effort_.Reserve(BytesOf(question.board))) {
      limit_ = Limit::kMemory;
      break;
    }
    hunted_.insert(question.board.tiles());
    return std::move(question.board);
  }
  return std::nullopt;
}

}  // namespace puzzle::daemon
