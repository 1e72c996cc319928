#include "daemon/solving/analysis.h"

#include <algorithm>

#include "daemon/host/engine_call.h"

namespace puzzle::daemon {
namespace {

// The search from the first board only saves work and gives bounds. So it gets a part of the
// limits, and the rest is left for the end of the game, which is the easiest to judge.
constexpr double kFirstSearchShare = 0.5;
constexpr double kMaxFirstSearchSeconds = 5;
constexpr int kMovesPerPoll = 4096;

// For the first few thousand boards of a game: how many moves lead there from the start, once each
// move that the next one undoes is left out.
std::vector<int> NetLengths(std::span<const Push> moves) {
  std::vector<int> lengths = {0};
  std::vector<Push> path;
  for (const Push move : moves.first(std::min<size_t>(moves.size(), kMovesPerPoll))) {
    !path.empty() && path.back() == move.Reversed() ? path.pop_back() : path.push_back(move);
    lengths.push_back(path.size());
  }
  return lengths;
}

// From the last board, whose distance is known, one or two questions settle the board before it,
// and the cheap ones near the goal come first. Judges moves from the last backwards until a limit.
// Returns how many were wasted.
int JudgeBackwards(RequestContext& context, const Conditions& conditions,
                   std::span<const Push> moves, Board board, int distance, Analysis& analysis) {
  const std::vector<int> net_lengths = NetLengths(moves);
  const int step = conditions.length_step();
  int excess = 0;
  int later_distance = 0;  // Of the board one move after the one that `distance` belongs to.
  for (int i = std::ssize(moves) - 1; i >= 0; --i) {
    if (i % kMovesPerPoll == 0) context.Yield();
    board.Slide(moves[i].Reversed());
    const int from_start = i < std::ssize(net_lengths) ? net_lengths[i] : i;  // At most.
    Distance before{distance - 1, distance + 1};
    while (before.lower < std::max(analysis.lower_bound - from_start, 0)) before.lower += step;
    while (before.upper - from_start > analysis.upper_bound) before.upper -= step;
    if (i + 1 < std::ssize(moves) && moves[i + 1] == moves[i].Reversed()) {
      before = {later_distance, later_distance};  // It is the same board as two moves later.
    }
    if (before.lower < before.upper) {
      // The first bound alone answers some questions, and then no engine notices a limit.
      before.limit = context.Reached();
      before = FindDistance(context, conditions, board, before);
      analysis.limit = before.limit;
      if (analysis.limit != Limit::kNone) break;
    }
    const int cost = 1 + distance - before.upper;
    later_distance = std::exchange(distance, before.upper);
    analysis.unjudged_moves = i;
    if (cost == 0) continue;
    excess += cost;
    analysis.mistakes.push_front({i + 1, cost});
    if (analysis.mistakes.size() > Analysis::kMaxMistakes) analysis.mistakes.pop_back();
  }
  analysis.lower_bound = std::max(analysis.lower_bound, distance - analysis.unjudged_moves);
  analysis.upper_bound = std::min(analysis.upper_bound, distance + analysis.unjudged_moves);
  return excess;
}

// The whole analysis, if the question's engine can look every distance up.
std::optional<Analysis> LookUp(RequestContext& context, const Question& question,
                               const Play& play) {
  const Engine* engine = question.conditions.engine;
  if (engine == nullptr || engine->distances == nullptr || play.moves.size() > kMovesPerPoll)
    return std::nullopt;
  Moves moves = play.moves;
  const Canonical canonical = Canonicalize(question.board, question.conditions.goal);
  canonical.symmetry.ApplyToEach(moves);
  const puzzle_problem problem = ToProblem(canonical.position, question.conditions.metric);
  if (problem.flags != 0) return std::nullopt;
  std::vector<uint32_t> distances(moves.size() + 1, PUZZLE_NO_BOUND);
  EngineCall(context).Run("engine", engine->name, [&](const puzzle_host* host) {
    const auto* letters = reinterpret_cast<const uint8_t*>(moves.data());
    return engine->distances(&problem, host, letters, moves.size(), distances.data());
  });
  const int first = distances[0];
  Analysis analysis{.lower_bound = first, .upper_bound = first};
  for (size_t i = 1; i < distances.size(); ++i) {
    if (distances[i] == distances[i - 1] + 1) analysis.mistakes.push_back({static_cast<int>(i), 2});
  }
  analysis.min_excess = analysis.max_excess = 2 * analysis.mistakes.size();
  // This fails if the engine wrote nothing, or distances that no game has.
  const bool adds_up =
      first + moves.size() - 2 * (moves.size() - analysis.mistakes.size()) == distances.back();
  return adds_up && first != PUZZLE_NO_BOUND ? std::optional(std::move(analysis)) : std::nullopt;
}

Answer SolveFirstBoard(RequestContext& context, Question question, const Play& play) {
  if (play.moves.empty()) return Search(context, std::move(question)).Run();
  if (question.conditions.goal.IsReached(play.reached)) question.known = play.moves;
  const Allowance left = context.Left();
  const RequestContext::Scope scope(
      context, {std::min(kFirstSearchShare * left.seconds, kMaxFirstSearchSeconds),
                kFirstSearchShare * left.nodes});
  return Search(context, std::move(question)).Run();
}

}  // namespace

Analysis Analyze(RequestContext& context, const Question& question, const Play& play) {
  if (auto analysis = LookUp(context, question, play)) return std::move(*analysis);
  const std::vector<Push> moves = Pushes(question.conditions.metric, play.moves);
  const int count = std::ssize(moves);
  const Answer start = SolveFirstBoard(context, question, play);
  const Answer end =
      count == 0 ? start : Search(context, {play.reached, question.conditions}).Run();
  Analysis analysis{.lower_bound = start.lower_bound,
                    .upper_bound = start.length(),
                    .unjudged_moves = count,
                    .limit = end.limit};
  if (end.optimal()) {
    analysis.min_excess =
        JudgeBackwards(context, question.conditions, moves, play.reached, end.length(), analysis);
  }

  // The excess is the moves made, plus the distance left, less the distance at the start.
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
