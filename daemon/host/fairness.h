// The scheduler's policy: which caller runs next, and for how long.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>

namespace puzzle::daemon {

// A caller with this many seconds of recent work counts as fully "long".
inline constexpr double kLongSeconds = 0.05;
// What a job counts as if nothing is known of it. It is well above an easy search, which therefore
// passes a flood of such jobs.
inline constexpr double kUnknownSeconds = 0.002;
// A time slice is long against a thread switch, and short against what a person notices.
inline constexpr double kMinSliceSeconds = 0.0005;
inline constexpr double kMaxSliceSeconds = 0.004;
// A long caller's turn is delayed by this many round-robin cycles. So a newcomer goes first, yet a
// flood of newcomers leaves the others about a quarter of their share.
inline constexpr double kHandicapRounds = 4;

// Slices start short, so that a crowd of new requests soon shows which of them are quick.
inline double SliceSeconds(double recent_seconds) {
  return std::clamp(recent_seconds, kMinSliceSeconds, kMaxSliceSeconds);
}

// A caller's claim to the next free thread. The least claim wins, compared in this order.
struct Claim {
  bool can_wait;  // False once it is cancelled or at its deadline, and so is about to end.
  int threads;    // How many it runs on already.
  double due_at;  // When it last ran, plus its handicap.

  friend auto operator<=>(const Claim&, const Claim&) = default;
};

// The square root makes the first milliseconds of work count most.
inline double Handicap(double recent_seconds, double callers_per_thread) {
  const double round_seconds = kMaxSliceSeconds * callers_per_thread;
  return kHandicapRounds * round_seconds * std::sqrt(std::min(recent_seconds / kLongSeconds, 1.0));
}

}  // namespace puzzle::daemon
