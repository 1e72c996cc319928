#include "engines/puzzle/part.h"

#include <algorithm>

namespace puzzle {

std::optional<Remainder> RemainderOf(const Part& part, const Board& board, const Goal& goal) {
  if (part.is_suffix && !AllowsSuffix(goal)) return std::nullopt;
  Remainder remainder = part.is_suffix ? Remainder{goal.Example(), board} : Remainder{board, goal};
  if (remainder.board.Replay(part.path) < part.path.size()) return std::nullopt;
  return remainder;
}

std::vector<Part> Subdivide(const Part& part, const Remainder& remainder, Metric metric) {
  std::vector<Part> parts;
  if (remainder.goal.IsReached(remainder.board)) return parts;
  ForEachPush(metric, remainder.board.size(), remainder.board.blank(), [&](Push push) {
    // No shortest solution undoes a move, and a slide that went on would be another part's.
    const bool is_needless = !part.path.empty() && (push.move == Opposite(part.path.back()) ||
                                                    Continues(metric, part.path.back(), push.move));
    if (!is_needless) parts.emplace_back(part).path.append_range(push.moves());
  });
  return parts;
}

bool AreComplete(std::vector<Part> parts, const Board& board, const Goal& goal, Metric metric) {
  if (parts.empty()) return false;
  std::ranges::sort(parts);
  for (std::vector<Part> open = {{parts.front().is_suffix}}; !open.empty();) {
    const Part part = std::move(open.back());
    open.pop_back();
    // Any longer parts that begin with this one follow it directly in the order.
    const auto next = std::ranges::lower_bound(parts, part);
    if (next == parts.end() || next->is_suffix != part.is_suffix ||
        !std::ranges::starts_with(next->path, part.path)) {
      return false;
    }
    if (*next == part) continue;
    const std::optional<Remainder> remainder = RemainderOf(part, board, goal);
    if (!remainder || remainder->goal.IsReached(remainder->board)) return false;
    open.append_range(Subdivide(part, *remainder, metric));
  }
  return true;
}

}  // namespace puzzle
