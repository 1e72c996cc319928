// Says which tables a problem has, and asks the host for them.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "engines/api/acquisition.h"
#include "engines/api/host.h"
#include "engines/colouring/choice.h"
#include "engines/colouring/walk.h"

namespace puzzle::colouring {

// The host keeps these tables until the call that got them ends.
struct HeldTables {
  absl::InlinedVector<Heuristic, kMaxViews> heuristics;  // The weakest first.
  bool is_exact = false;                                 // If so, there is just one.
  int missing = 0;                                       // The tables that would make it stronger.
};

// It is thread-safe.
class Catalog {
 public:
  // The catalog of a problem's colouring. Those in recent use are remembered.
  static std::shared_ptr<Catalog> Of(const Colouring& problem);

  explicit Catalog(const Colouring& problem) : graph_(problem) {}

  const Graph& graph() const { return graph_; }

  // The best tables that the host has in memory. It is quick.
  HeldTables Peek(Host host);
  // Charges `seconds` of search to the tables that are missing, and asks for any that is due.
  // Returns whether the host now has better tables than `held`.
  bool Charge(Host host, const HeldTables& held, double seconds);
  // Waits for its tables. Returns false if the host refuses one.
  bool Prepare(Host host);

 private:
  struct Table {
    Table(const Colouring& problem, ColourMap map);
    const uint32_t* Get(Host host, puzzle_table_mode mode) const;

    const Colouring colouring;
    const Ranking ranking;
    const View view;
    const std::string key, description;
    // Every missing table is charged for loading, but only the next in line for building.
    TableAcquisition loading, building;
  };

  // Choosing takes some milliseconds, so only a search that is not easy does it.
  void Choose(Host host);
  // The tables that searches use once all are there start at this index.
  size_t FirstNeeded() const;

  const Graph graph_;
  std::atomic<double> seconds_unchosen_ = 0;
  std::atomic<bool> is_choosing_ = false;
  std::once_flag filled_;
  std::atomic<bool> is_chosen_ = false;
  std::deque<Table> tables_;
};

}  // namespace puzzle::colouring
