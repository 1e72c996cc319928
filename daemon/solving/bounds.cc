#include "daemon/solving/bounds.h"

#include <algorithm>
#include <utility>

#include "engines/puzzle/distance.h"

namespace puzzle::daemon {

Bounds::Bounds(const Board& board, const Goal& goal, Metric metric, const Target& target,
               Moves path)
    : board_(board),
      goal_(goal),
      metric_(metric),
      step_(LengthStep(metric, goal)),
      target_(target),
      canonical_(Canonicalize(board, goal)),
      path_(std::move(path)),
      lower_(LowerBound(canonical_.position, metric)) {
  // The symmetry depends only on the goal, so all parts of a proof sort their solutions alike.
  canonical_.symmetry.ApplyToEach(path_);
  if (goal.IsReached(board)) Offer({}, "");
}

puzzle_problem Bounds::Problem(uint32_t flags) const {
  puzzle_problem problem = ToProblem(canonical_.position, metric_, flags);
  problem.path = reinterpret_cast<const uint8_t*>(path_.data());
  problem.path_length = path_.size();
  return problem;
}

int Bounds::upper() const {
  if (target_.max_length < 0) return length_;
  // The first length past the limit that a solution can have.
  return std::min<int>(length_, target_.max_length + step_ - (target_.max_length + lower_) % step_);
}

bool Bounds::Satisfied() const {
  if (target_.must_be_shortest) return lower_ >= upper();
  const int length = length_;
  return lower_ >= upper() || length <= target_.max_length ||
         (length != PUZZLE_NO_BOUND && length <= target_.factor * lower_);
}

std::shared_ptr<const Solution> Bounds::best() const {
  const std::scoped_lock lock(mutex_);
  return best_;
}

void Bounds::RaiseLower(int length) {
  int old = lower_;
  while (old < length && !lower_.compare_exchange_weak(old, length + (length - old) % step_)) {
  }
}

bool Bounds::Offer(Moves moves, const char* engine, Checkpoint checkpoint) {
  const int length = Length(metric_, moves);
  if (length >= length_) return true;
  if (!Solves(board_, moves, goal_, checkpoint)) return false;
  const std::scoped_lock lock(mutex_);
  if (length < length_) {
    length_ = length;
    best_ = std::make_shared<const Solution>(Solution{std::move(moves), length, engine});
  }
  return true;
}

}  // namespace puzzle::daemon
