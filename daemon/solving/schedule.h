// The schedule of `auto`: how a search shares its time between two engines. The prover is the
// quickest to prove the shortest solution, and the finder the quickest to find one and shorten it.
#pragma once

#include <vector>

#include "daemon/host/clock.h"
#include "daemon/solving/bounds.h"

namespace puzzle::daemon {

enum class Role { kProver, kFinder };

// What ends a turn, besides its limits. Every turn ends when the search's target is met.
enum class Until {
  kTarget,
  kFirstSolution,  // It is skipped if there is a solution already.
  kGivingUp,       // The engine may return once it foresees that its time will not suffice.
};

// One call of an engine, which starts from the bounds that earlier turns have reached.
struct Turn {
  Role role;
  Until until;
  double seconds = kForever;
  double node_share = 1;          // Of the nodes that the request has left.
  int max_gap = PUZZLE_NO_BOUND;  // It is skipped if the bounds are further apart.

  friend bool operator==(const Turn&, const Turn&) = default;
};

// The turns for a search of `seconds`, whose proof is estimated to take `proof_seconds`. Either may
// be infinite. However wrong the estimate is, the finder gets a turn after a bounded time.
std::vector<Turn> PlanTurns(double proof_seconds, double seconds, const Target& target);

}  // namespace puzzle::daemon
