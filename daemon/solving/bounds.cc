#include "daemon/solving/bounds.h"

#include <algorithm>
#include <utility>

#include "engines/puzzle/distance.h"

namespace puzzle::daemon {

Bounds::Bounds(const Board& board, const Board& goal, const Target& target)
    : board_(board),
      goal_(goal),
      target_(target),
      canonical_(Canonicalize(board, goal)),
      lower_(LinearConflictDistance(canonical_.position)) {
  if (board == goal) Offer({}, "");
}

int Bounds::upper() const {
  if (target_.max_length < 0) return length_;
  // The first length past the limit that a solution can have.
  return std::min<int>(length_, target_.max_length + 2 - (target_.max_length + lower_) % 2);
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

void Bounds::RaiseLower(int moves) {
  int old = lower_;
  while (old < moves && !lower_.compare_exchange_weak(old, moves + (moves - old) % 2)) {
  }
}

bool Bounds::Offer(Moves moves, const char* engine, Checkpoint checkpoint) {
  if (std::ssize(moves) >= length_) return true;
  if (!Solves(board_, moves, goal_, checkpoint)) return false;
  const std::scoped_lock lock(mutex_);
  if (std::ssize(moves) < length_) {
    length_ = moves.size();
    best_ = std::make_shared<const Solution>(Solution{std::move(moves), engine});
  }
  return true;
}

}  // namespace puzzle::daemon
