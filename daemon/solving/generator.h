// Makes random solvable boards. docs/api.md says how they are distributed.
//
// Every choice rests on the seed and on true distances, never on a solution that an engine happened
// to find, so a seed gives the same boards with any engine and any number of threads.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "daemon/solving/search.h"
#include "engines/puzzle/random.h"

namespace puzzle::daemon {

struct Order {
  Board goal;
  uint64_t count = 1;
  uint64_t seed = 0;
  std::optional<int> length;  // Of each board's shortest solution.
  const Engine* engine = nullptr;
};

// Not thread-safe. Keeps its reference to the effort, whose limits hold for each board.
class Generator {
 public:
  // Throws Failure if it can tell at once that there are no such boards.
  Generator(Effort& effort, Order order);

  // The next board; nothing after the last, or at a limit. Call it in a job of the scheduler.
  // Throws Failure if there prove to be too few such boards, or as Search does.
  std::optional<Board> Next();

  // What ended the boards early, if anything has.
  Limit limit() const { return limit_; }

 private:
  void TryCensus();
  std::optional<Board> Hunt();

  Effort& effort_;
  const Order order_;
  Random random_;
  uint64_t made_ = 0;
  Limit limit_ = Limit::kNone;
  std::vector<Board> drawn_;  // By the census, if it could count every board of the length.
  int aim_ = 0;               // The linear-conflict distance of the hunt's next candidate.
  absl::flat_hash_set<std::vector<Tile>> hunted_;
};

}  // namespace puzzle::daemon
