#include "daemon/solving/analysis.h"

#include <algorithm>

namespace puzzle::daemon {
namespace {

// Each move changes the distance to the goal by exactly one. So from the last board, whose distance
// is known, one question settles the board before it, and the cheap ones near the goal come first.
// Returns the distances of boards n, n - 1 and so on, as far as the effort reaches.
std::vector<int> WalkBack(Effort& effort, const Question& question, const Moves& moves, Board board,
                          int last_distance, Analysis& analysis) {
  std::vector<int> distances = {last_distance};
  for (int i = std::ssize(moves) - 1; i >= 0; --i) {
    board.Slide(Opposite(moves[i]));
    const int nearer = distances.back() - 1;
    if (i + 1 < std::ssize(moves) && moves[i + 1] == Opposite(moves[i])) {
      distances.push_back(distances.end()[-2]);  // The same board as two moves later.
    } else if (nearer < std::max(analysis.lower_bound - i, 0)) {
      distances.push_back(nearer + 2);
    } else if (nearer + 2 - i > analysis.upper_bound) {
      distances.push_back(nearer);
    } else {
      // Linear conflicts alone answer some, and then no engine notices a limit.
      analysis.limit = effort.Reached();
      if (analysis.limit != Limit::kNone) break;
      const Answer answer = SolveWithin(effort, question, board, nearer, nearer);
      analysis.limit = answer.limit;
      if (analysis.limit != Limit::kNone) break;
      distances.push_back(answer.length() == nearer ? nearer : nearer + 2);
    }
  }
  return distances;
}

}  // namespace

Analysis Analyze(Effort& effort, const Question& question, const Moves& moves) {
  const int count = std::ssize(moves);
  Question last = question;
  last.board.Replay(moves);
  Question first = question;
  if (last.board == question.goal) first.known = moves;

  // A hopeless first board must leave time for the end of the game, which can be judged.
  const Answer start = Search(effort, std::move(first)).Run(effort.SecondsLeft() / 2);
  const Answer end = count == 0 ? start : Search(effort, last).Run();
  Analysis analysis{.lower_bound = start.lower_bound,
                    .upper_bound = start.length(),
                    .unjudged_moves = count,
                    .limit = end.limit};
  if (end.optimal()) {
    const auto distances = WalkBack(effort, question, moves, last.board, end.length(), analysis);
    const int judged = std::ssize(distances) - 1;
    for (int back = judged; back > 0; --back) {
      if (distances[back - 1] > distances[back]) analysis.mistakes.push_back(count - back + 1);
    }
    analysis.unjudged_moves = count - judged;
    analysis.lower_bound = std::max(analysis.lower_bound, distances.back() - (count - judged));
    analysis.upper_bound = std::min(analysis.upper_bound, distances.back() + (count - judged));
  }

  // The excess is the moves made, plus the distance left, less the distance at the start.
  analysis.min_excess = 2 * std::ssize(analysis.mistakes);
  analysis.max_excess = analysis.min_excess + 2 * analysis.unjudged_moves;
  if (analysis.upper_bound != PUZZLE_NO_BOUND) {
    analysis.min_excess =
        std::max(analysis.min_excess, count + end.lower_bound - analysis.upper_bound);
  }
  if (end.solution) {
    analysis.max_excess =
        std::min(analysis.max_excess, count + end.length() - analysis.lower_bound);
  }
  return analysis;
}

}  // namespace puzzle::daemon
