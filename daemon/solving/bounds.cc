#include "daemon/solving/bounds.h"

#include <algorithm>
#include <utility>

#include "engines/puzzle/distance.h"

namespace puzzle::daemon {

Bounds::Bounds(const Board& board, const Goal& goal, Metric metric, const Target& target)
    : board_(board),
      goal_(goal),
      metric_(metric),
      step_(LengthStep(metric, goal)),
      target_(target),
      canonical_(Canonicalize(board, goal)),
      lower_(LowerBound(canonical_.position, metric)) {
  if (goal.IsReached(board)) Offer({}, "");
}

int Bounds::upper() const {
  if (target_.max_length < 0) return length_;
  // The first length past the limit that a solution can have.
  return std::min<int>(length_, target_.max_length + step_ - (target_.max_length + lower_) % step_);
}

bool Bounds::Satisfied() const {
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
