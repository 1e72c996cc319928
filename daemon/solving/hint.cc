#include "daemon/solving/hint.h"

#include <algorithm>

namespace puzzle::daemon {

Hint GiveHint(RequestContext& context, Question question) {
  const Board& board = question.board;
  const Conditions& conditions = question.conditions;
  Hint hint{Search(context, {board, conditions, {}, std::move(question.known)}).Run()};
  const Answer& answer = hint.answer;
  if (!answer.solvable || answer.length() == 0) return hint;
  hint.limit = answer.limit;

  std::optional<Push> first;
  if (answer.solution) {
    const std::span moves(answer.solution->moves);
    first =
        Pushes(conditions.metric, moves.first(std::min<size_t>(moves.size(), kMaxSide))).front();
  }
  int least = PUZZLE_NO_BOUND;
  ForEachPush(conditions.metric, board.size(), board.blank(), [&](Push push) {
    Distance distance{OneMoveFrom(answer.lower_bound).lower, PUZZLE_NO_BOUND};
    if (first) distance.upper = answer.length() + DetourCost(conditions.metric, *first, push);
    if (answer.optimal()) {
      Board next = board;
      next.Slide(push);
      distance = FindDistance(context, conditions, next, distance);
      if (distance.limit != Limit::kNone) hint.limit = distance.limit;
    }
    least = std::min(least, distance.upper);
    hint.moves.push_back({push, board.TileOf(push), distance.lower, distance.upper});
  });
  for (RatedMove& rated : hint.moves) rated.best = answer.solution && rated.upper_bound == least;
  return hint;
}

}  // namespace puzzle::daemon
