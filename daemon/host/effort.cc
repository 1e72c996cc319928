#include "daemon/host/effort.h"

#include <algorithm>
#include <utility>

#include "daemon/host/resources.h"

namespace puzzle::daemon {
namespace {

void Raise(std::atomic<uint64_t>& peak, uint64_t value) {
  uint64_t old = peak;
  while (old < value && !peak.compare_exchange_weak(old, value)) {
  }
}

}  // namespace

Effort::Effort(Resources& resources, std::shared_ptr<Caller> caller, const Limits& limits)
    : resources_(resources), caller_(std::move(caller)), limits_(limits) {}

Effort::~Effort() { Release(memory_); }

Limit Effort::Reached(double now) const {
  if (resources_.scheduler.stopping()) return Limit::kShutdown;
  if (caller_->cancelled() || SecondsLeft(now) <= 0) return Limit::kTime;
  return nodes_ - renewed_nodes_ >= limits_.nodes ? Limit::kNodes : Limit::kNone;
}

double Effort::SecondsLeft(double now) const {
  const double allowed = std::min(limits_.seconds + renewed_seconds_, limits_.total_seconds);
  return std::min(allowed - stopwatch_.Seconds(now), caller_->deadline() - now);
}

bool Effort::Poll(uint64_t nodes) {
  nodes_ += nodes;
  resources_.nodes += nodes;
  const double now = Now();
  if (Reached(now) != Limit::kNone) return false;
  resources_.scheduler.Yield(now);
  return true;
}

bool Effort::Reserve(uint64_t bytes) {
  if (bytes > resources_.budget.limit()) return false;
  const uint64_t holding = memory_ += bytes;
  if (holding > limits_.memory_bytes || !resources_.tables.MakeRoom(bytes, holding)) {
    memory_ -= bytes;
    return false;
  }
  Raise(peak_memory_, holding);
  return true;
}

void Effort::Release(uint64_t bytes) {
  memory_ -= bytes;
  resources_.budget.Give(bytes);
}

void Effort::NoteTables(uint64_t bytes) { Raise(table_bytes_, bytes); }

void Effort::Renew() {
  renewed_seconds_ = stopwatch_.Seconds();
  renewed_nodes_ = nodes_;
}

Statistics Effort::statistics() const {
  const double now = Now();
  const double searched = stopwatch_.Seconds(now);
  return {nodes_, searched, std::max(0.0, now - created_ - searched), peak_memory_, table_bytes_};
}

}  // namespace puzzle::daemon
