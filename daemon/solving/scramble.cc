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
  // A depth-first search in random order. When it has gone this many tries without a new record, it
  // gives up a random part of its path, since a dead end may have begun long before.
  constexpr int kPatience = 20'000;
  constexpr int kMaxTries = 8'000'000;
  struct Step {
    ConflictBoard::Change change;
    MoveSet untried;  // The other moves from the board before it.
  };

  ConflictBoard board(goal);
  std::vector<Step> path;
  MoveSet untried = board.LegalMoves();
  const auto go_back = [&](size_t steps) {
    for (; steps > 0 && !path.empty(); --steps, path.pop_back()) {
      board.Undo(path.back().change);
      untried = path.back().untried;
    }
    if (path.empty()) untried = board.LegalMoves();
  };
  int record = 0, record_at = 0;
  for (int tries = 1; board.distance() < distance; ++tries) {
    if (tries == kMaxTries || (tries % kTriesPerPoll == 0 && !context.Poll())) return std::nullopt;
    if (board.distance() > record) record = board.distance(), record_at = tries;
    if ((tries - record_at) % kPatience == kPatience - 1) {
      go_back(random.Below(1 + random.Below(1 + path.size())));
    }
    while (untried == 0) go_back(1);
    const Move move = kMoves[random.Below(kMoves.size())];
    if ((untried & Bit(move)) == 0) continue;
    untried &= ~Bit(move);
    path.push_back({board.Slide(move), untried});
    untried = board.LegalMoves() & ~Bit(Opposite(move));
    if (path.back().change.distance < 0) go_back(1);
  }
  Moves walk;
  for (const Step& step : path) walk.push_back(step.change.move);
  return walk;
}

}  // namespace puzzle::daemon
