// Lists every shortest solution, by asking which moves keep the goal within reach. So any engine
// that proves the shortest can do it, and all give the same order.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "daemon/solving/search.h"

namespace puzzle::daemon {

// Not thread-safe. Keeps its reference to the context.
class ShortestSolutions {
 public:
  // Throws Failure if the engine does not prove the shortest.
  ShortestSolutions(RequestContext& context, Question question);

  // The next solution in the alphabetical order of its letters; nothing at the end, or at a limit.
  // Call it in a job of the scheduler. Throws as Search does.
  std::optional<Moves> Next();

  // After a call of Next: the search for the shortest length.
  const Answer& shortest() const { return *shortest_; }
  // What cut the list short, if anything has.
  Limit limit() const { return limit_; }

 private:
  // A board of the path.
  struct Frame {
    int left;              // The length that a solution has left for what follows.
    bool may_turn = true;  // Whether that suffices. If not, only a longer slide can.
    int tried = -1;        // How many moves have been tried from it; -1 before it is visited.
  };

  void Try(Move move);
  bool IsOnShortestPath(int left);
  void RememberPath(Board board, const Moves& moves);
  void Remember(const Board& board, int left, bool on_path);
  void Retreat();

  RequestContext& context_;
  const Question question_;
  std::optional<Answer> shortest_;
  Limit limit_ = Limit::kNone;
  Board board_;  // At the end of the path.
  Moves path_;
  std::vector<Frame> frames_;
  // Solutions share most of their boards, so verdicts are kept, by board and moves left.
  std::map<std::pair<std::vector<Tile>, int>, bool> on_path_;
  BasicReservation<RequestContext&> memory_{context_};
};

}  // namespace puzzle::daemon
