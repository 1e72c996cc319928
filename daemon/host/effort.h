// What one request may spend, and what it has spent, over all its searches.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "daemon/host/scheduler.h"
#include "daemon/host/stopwatch.h"

namespace puzzle::daemon {

struct Resources;

// What ended a search short of its target. In the order of puzzle.proto's Limit.
enum class Limit { kNone, kTime, kNodes, kMemory, kShutdown, kEngine };

struct Limits {
  double seconds = kForever;
  uint64_t nodes = UINT64_MAX;
  uint64_t memory_bytes = UINT64_MAX;
  double total_seconds = kForever;  // Unlike `seconds`, never renewed.
};

struct Statistics {
  uint64_t nodes = 0;
  double search_seconds = 0;
  double wait_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t table_bytes = 0;
};

// Thread-safe, except where noted. The resources must outlive it.
class Effort {
 public:
  Effort(Resources& resources, std::shared_ptr<Caller> caller, const Limits& limits);
  Effort(const Effort&) = delete;
  ~Effort();  // Gives back what is still reserved.

  Resources& resources() const { return resources_; }
  const std::shared_ptr<Caller>& caller() const { return caller_; }
  Stopwatch& stopwatch() { return stopwatch_; }

  // The limit that has been reached, if any. A cancelled call is out of time.
  Limit Reached(double now = Now()) const;
  // Until the time limit or the call's deadline, whichever comes first.
  double SecondsLeft(double now = Now()) const;

  // Counts nodes, lets other callers through, and returns whether no limit has been reached.
  bool Poll(uint64_t nodes = 0);

  // Takes memory from the daemon's budget, within this request's own limit.
  bool Reserve(uint64_t bytes);
  void Release(uint64_t bytes);

  // Notes the size of the tables that one search holds.
  void NoteTables(uint64_t bytes);

  // Starts the limits on time and nodes afresh. Not while a search runs.
  void Renew();

  Statistics statistics() const;

 private:
  Resources& resources_;
  const std::shared_ptr<Caller> caller_;
  const Limits limits_;
  const double created_ = Now();
  Stopwatch stopwatch_;
  double renewed_seconds_ = 0;
  uint64_t renewed_nodes_ = 0;
  std::atomic<uint64_t> nodes_ = 0;
  std::atomic<uint64_t> memory_ = 0;
  std::atomic<uint64_t> peak_memory_ = 0;
  std::atomic<uint64_t> table_bytes_ = 0;
};

}  // namespace puzzle::daemon
