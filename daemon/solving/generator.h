// Makes random solvable boards. docs/api.md says how they are distributed.
//
// Every choice rests on the seed and on true distances, never on a solution that an engine happened
// to find, so a seed gives the same boards with any engine and any number of threads.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "daemon/solving/labelling.h"
#include "daemon/solving/search.h"
#include "engines/puzzle/random.h"

namespace puzzle::daemon {

// The boards to make.
struct BoardSpec {
  Conditions conditions;
  uint64_t count = 1;
  uint64_t seed = 0;
  std::optional<int> length;  // Of each board's shortest solution.
  Allowance per_board;
};

// Not thread-safe. Keeps its reference to the context.
class Generator {
 public:
  // Throws Failure if it can tell at once that there are no such boards.
  Generator(RequestContext& context, BoardSpec spec);

  // The next board; nothing after the last, or at a limit. Call it in a job of the scheduler.
  // Throws Failure if there prove to be too few such boards, or as Search does.
  std::optional<Board> Next();

  Size size() const { return example_.size(); }
  // What ended the boards early, if anything has.
  Limit limit() const { return limit_; }

 private:
  void DrawFromLayer();
  std::optional<Board> ScrambleUntilExact();
  bool HasExactLength(const Board& board, int walk_length);
  std::optional<Board> ClimbUntilExact();
  void LeadBlankToAnEdge(Board& board);
  bool Remember(const Board& board);

  RequestContext& context_;
  const BoardSpec spec_;
  const Board example_;    // A solved board.
  const Position solved_;  // The same, as engines see it.
  Labelling labelling_;
  Random random_;
  uint64_t made_ = 0;
  Limit limit_ = Limit::kNone;
  std::vector<Board> drawn_;   // All the boards to make, if DrawFromLayer could list their layer.
  int scramble_distance_ = 0;  // The linear-conflict distance of the next candidate.
  std::set<std::vector<Tile>> recorded_;  // The boards so far, where they could repeat.
  BasicReservation<RequestContext&> memory_{context_};
};

}  // namespace puzzle::daemon
