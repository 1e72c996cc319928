#include "daemon/solving/hint.h"

#include <algorithm>

namespace puzzle::daemon {

Hint GiveHint(RequestContext& context, Question question) {
  Hint hint{Search(context,
                   {question.board, question.goal, question.engine, {}, std::move(question.known)})
                .Run()};
  const Answer& answer = hint.answer;
  if (!answer.solvable || answer.length() == 0) return hint;
  hint.limit = answer.limit;

  int least = PUZZLE_NO_BOUND;
  for (const Move move : kMoves) {
    Board next = question.board;
    if (!next.Slide(move)) continue;
    // A move changes the distance by exactly one, so one question settles each.
    RatedMove rated{move, next.tiles()[question.board.blank()], answer.lower_bound - 1,
                    PUZZLE_NO_BOUND};
    if (answer.solution) {
      rated.upper_bound = answer.length() + (move == answer.solution->moves.front() ? -1 : 1);
    }
    if (answer.optimal() && rated.lower_bound < rated.upper_bound) {
      const Answer nearer =
          SolveWithin(context, question, next, rated.lower_bound, rated.lower_bound);
      rated.lower_bound = nearer.lower_bound;
      rated.upper_bound = std::min(rated.upper_bound, nearer.length());
      if (nearer.limit != Limit::kNone) hint.limit = nearer.limit;
    }
    least = std::min(least, rated.upper_bound);
    hint.moves.push_back(rated);
  }
  for (RatedMove& rated : hint.moves) rated.best = answer.solution && rated.upper_bound == least;
  return hint;
}

}  // namespace puzzle::daemon
