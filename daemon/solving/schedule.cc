#include "daemon/solving/schedule.h"

#include <algorithm>

namespace puzzle::daemon {
namespace {

// A part of the search's time, up to a cap.
struct Portion {
  double share;
  double max_seconds;

  double Of(double seconds) const { return std::min(share * seconds, max_seconds); }
};

// Real proofs take up to about this many times their estimate. The other figures are choices, tried
// on the benchmark's boards.
constexpr double kEstimateError = 30;
// A proof is hopeless at this many times the time there is. Nobody is taken to wait for longer than
// kLongestWaitSeconds, even without a limit.
constexpr double kHopelessFactor = 100;
constexpr double kLongestWaitSeconds = 1e4;

// A proof that is estimated below this is tried before there is any solution.
constexpr Portion kQuickProof{1.0 / 20, 0.02};
// That attempt's time if only a proof will do, and if a longer solution would.
constexpr Portion kFirstAttempt{1.0 / 2, 5};
constexpr Portion kLooseFirstAttempt{1.0 / 2, 0.1};
// Its share of a node limit, which leaves enough for a first solution.
constexpr double kFirstAttemptNodeShare = 0.9;
// The prover's first turn, if the time may not suffice, and if it surely does not.
constexpr Portion kTrial{1.0 / 5, 1};
constexpr Portion kHopelessTrial{1.0 / 40, 0.1};
// The finder's turn before a long proof, as a portion of that proof. A prover that starts from the
// shortest solution need not look for it, which can take longer than the proof.
constexpr Portion kShortening{1.0 / 20, 0.5};
constexpr double kLongProofSeconds = 0.5;
// For a loose target, the finder first gets this share of the proof's time.
constexpr double kLooseShare = 0.1;
// Even a hopeless proof goes on if the bounds have come within this many moves.
constexpr int kNarrowGap = 16;

}  // namespace

std::vector<Turn> PlanTurns(double proof_seconds, double seconds, const Target& target) {
  using enum Role;
  using enum Until;
  const bool is_loose = target.factor > 1;
  const bool is_hopeless = proof_seconds > kHopelessFactor * std::min(seconds, kLongestWaitSeconds);
  const bool is_ample = !is_hopeless && kEstimateError * proof_seconds < seconds;
  const double trial = (is_hopeless ? kHopelessTrial : kTrial).Of(seconds);
  const double shortening = std::min(trial, kShortening.max_seconds);
  // A prover that is interrupted repeats work, so with time to spare its first turn is long.
  Turn first_proof{kProver, kGivingUp, is_ample ? seconds / 2 : trial};
  std::vector<Turn> turns;

  // Step 1. Make sure of a solution, unless the proof looks quick. A loose target may need no more.
  if (proof_seconds < kQuickProof.Of(seconds)) {
    const Portion attempt = is_loose ? kLooseFirstAttempt : kFirstAttempt;
    first_proof.seconds = std::min(first_proof.seconds, attempt.Of(seconds));
    first_proof.node_share = is_loose ? attempt.share : kFirstAttemptNodeShare;
  } else {
    turns.push_back({kFinder, kFirstSolution});
    if (is_loose || target.max_length >= 0) {
      turns.push_back({kFinder, kTarget, std::min(trial, kLooseShare * proof_seconds)});
    } else if (is_ample && proof_seconds > kLongProofSeconds) {
      turns.push_back({kFinder, kTarget, std::min(trial, kShortening.Of(proof_seconds))});
    }
  }
  turns.insert(
      turns.end(),
      {// Step 2. Most proofs end here. Even a hopeless one raises the lower bound.
       first_proof,
       // Step 3. A good solution tells the prover how far it has to go.
       {kFinder, kFirstSolution},
       {kFinder, kTarget, shortening},
       // Step 4. The proof, if it fits.
       {.role = kProver, .until = kGivingUp, .max_gap = is_hopeless ? kNarrowGap : Turn().max_gap},
       // Step 5. Otherwise shorten the solution, and raise the bound in any time that leaves.
       {kFinder, kTarget},
       {kProver, kTarget}});
  return turns;
}

}  // namespace puzzle::daemon
