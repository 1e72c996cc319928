#include "daemon/solving/scramble.h"

#include "engines/puzzle/conflict_board.h"

namespace puzzle::daemon {
namespace {

constexpr int kTriesPerPoll = 256;

}  // namespace

Moves Scramble(RequestContext& context, const Position& goal, int distance, bool wander,
               Random& random) {
  // A move towards the goal is kept `chance` times in kCertain. Integers keep that portable.
  constexpr int kCertain = 1024;
  constexpr int kLeastChance = 8;
  constexpr int kTriesToHalveChance = 400;
  const int max_tries = 20'000 + 8 * std::min(distance, 500'000);

  ConflictBoard board(goal);
  Moves walk;
  for (int tries = 0; board.distance() != distance; ++tries) {
    const bool is_over =
        tries >= max_tries || ((tries + 1) % kTriesPerPoll == 0 && !context.Poll());
    if (is_over && (distance - board.distance()) % 2 == 0) break;
    const Move move = kMoves[random.Below(kMoves.size())];
    if ((board.LegalMoves() & Bit(move)) == 0 || (!walk.empty() && move == Opposite(walk.back()))) {
      continue;
    }
    const ConflictBoard::Change change = board.Slide(move);
    const int chance = wander ? kCertain * kTriesToHalveChance / (kTriesToHalveChance + tries) : 0;
    if (change.distance > 0 ||
        std::cmp_less(random.Below(kCertain), std::max(chance, kLeastChance))) {
      walk.push_back(move);
    } else {
      board.Undo(change);
    }
  }
  return walk;
}

std::optional<Moves> ScrambleOutwards(RequestContext& context, const Position& goal, int distance,
                                      Random& random) {
  constexpr int kMaxTries = 4'000'000;
  // After this many moves in a row have failed, the walk takes a few back: more of them, the longer
  // it has gone without a new record.
  constexpr int kFailuresAtDeadEnd = 8;
  constexpr int kDeadEndsPerMoveBack = 16;

  ConflictBoard board(goal);
  std::vector<ConflictBoard::Change> path;
  int record = 0, failures = 0, dead_ends = 0;
  for (int tries = 1; board.distance() < distance; ++tries) {
    if (tries == kMaxTries || (tries % kTriesPerPoll == 0 && !context.Poll())) return std::nullopt;
    const Move move = kMoves[random.Below(kMoves.size())];
    if ((board.LegalMoves() & Bit(move)) == 0) continue;
    path.push_back(board.Slide(move));
    size_t back = path.back().distance < 0 ? 1 : 0;
    failures = back == 0 ? 0 : failures + 1;
    if (failures == kFailuresAtDeadEnd) {
      failures = 0;
      back += 1 + random.Below(2 + ++dead_ends / kDeadEndsPerMoveBack);
    }
    for (; back > 0 && !path.empty(); --back, path.pop_back()) board.Undo(path.back());
    if (board.distance() > record) dead_ends = 0;
    record = std::max(record, board.distance());
  }
  Moves walk(path.size());
  std::ranges::transform(path, walk.begin(), &ConflictBoard::Change::move);
  return walk;
}

}  // namespace puzzle::daemon
