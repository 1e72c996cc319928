// The tables of each size and goal, and when each is worth asking the host for.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "engines/idastar/table_specs.h"
#include "engines/idastar/view.h"
#include "engines/patterns/automaton.h"

namespace puzzle {

// Sums the time that searches spend without a table, over all requests, and asks for the table once
// that is a fair share of what getting it costs. So easy boards never set off a build. Thread-safe.
class Demand {
 public:
  Demand(double seconds_to_load, double seconds_to_build)
      : seconds_to_load_(seconds_to_load), seconds_to_build_(seconds_to_build) {}

  // Returns how to ask now. It repeats LOAD and BUILD only as often as they are earned again, in
  // case the host has refused or evicted the table.
  puzzle_table_mode Add(double seconds);

 private:
  const double seconds_to_load_;
  const double seconds_to_build_;
  std::atomic<double> seconds_ = 0;
};

// Tables that a host holds for one call.
struct Tables {
  Automaton automaton;
  std::vector<View> views;
};

// Tables of one strength: an index, an automaton, and partitions into patterns of some size. It is
// of use with the first partition alone. Thread-safe. It must stay as long as a TableSpec must.
class Tier {
 public:
  // Without `partitions`, it chooses them when they are first needed.
  Tier(Size size, int blank_home, int max_tiles, size_t strings_per_cell,
       std::vector<Partition> partitions = {});

  // Whether one pattern holds every tile, so that the table gives solutions without a search.
  bool IsExact() const { return max_tiles_ == size_.cells() - 1; }
  // Roughly, for the first partition on one thread.
  double SecondsToBuild() const;

  // An exact tier's table, if it is in memory.
  std::optional<PatternTable> PeekExact(Host host);
  // The tables with the first partition's views, if the host has them all or `mode` gets them.
  std::optional<Tables> Get(Host host, puzzle_table_mode mode);
  // Notes that a search has spent `seconds` without this tier, and returns whether it is now there.
  bool Miss(Host host, double seconds);

  // The views of every partition in memory, for a search that is about to take `seconds`. Only
  // after Get has succeeded.
  std::vector<View> AllViews(Host host, double seconds);

  // Waits for its tables until the host refuses one. Returns whether Get will succeed.
  bool Prepare(Host host);

 private:
  struct Entry {
    Entry(const Partition& partition, double seconds_to_load, double seconds_to_build);

    TableLayout layout;
    TableSpec spec;
    std::vector<Symmetry> symmetries;
    Demand demand;
  };

  std::deque<Entry>& Entries();
  double RoughBytes() const;
  bool AddViews(Host host, const Entry& entry, const uint32_t* cohorts, puzzle_table_mode mode,
                std::vector<View>& views) const;

  const Size size_;
  const int blank_home_;
  const int max_tiles_;
  const TableSpec cohorts_;
  const TableSpec automaton_;
  Demand demand_;
  std::once_flag chosen_;
  std::vector<Partition> partitions_;
  std::deque<Entry> entries_;
};

// The tiers for a size and the blank's home, the weakest first; none if the size has no tables.
// They last as long as the process. Thread-safe, and takes nanoseconds after the first call.
std::deque<Tier>& TiersFor(Size size, int blank_home);

}  // namespace puzzle
