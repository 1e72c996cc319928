// Says which tables each size and goal has, and describes them to the host.
#pragma once

#include <deque>
#include <optional>

#include "engines/api/acquisition.h"
#include "engines/idastar/view.h"

namespace puzzle::idastar {

// Describes one table. Once a host has seen it, it must stay for as long as the engine is loaded.
struct TableSpec {
  std::string key;
  std::string description;
  uint64_t bytes;
  std::function<void(Host host, uint32_t* words)> fill;

  // Returns what Host::Table does.
  const uint32_t* Get(Host host, puzzle_table_mode mode) const;
};

using Views = absl::InlinedVector<View, 2>;

// The host keeps these tables until the call that got them ends.
struct TierTables {
  Automaton automaton;  // An exact tier has no automaton.
  Views views;          // These are the views of the first partition.
};

// A tier is the tables of one strength: a cohort index, an automaton, and one or more partitions. A
// search needs only the first partition. It is thread-safe, and must stay as long as a TableSpec.
class Tier {
 public:
  // Without `partitions`, it chooses them when they are first needed.
  Tier(Size size, int blank_home, int max_tiles, size_t strings_per_cell,
       std::vector<patterns::Partition> partitions = {});

  // In an exact tier one pattern holds every tile, so the table gives solutions without a search.
  bool IsExact() const { return max_tiles_ == size_.cells() - 1; }
  TableAcquisition& acquisition() { return acquisition_; }

  // Asks for the tables that a search needs, and returns them if the host has all of them.
  std::optional<TierTables> Get(Host host, puzzle_table_mode mode);
  // Returns the views in `held`, and those of each further partition that is in memory. It charges
  // `seconds` to the acquisition of each.
  Views CollectViews(const TierTables& held, Host host, double seconds);
  // Waits for its tables until the host refuses one. Returns whether a search can use the tier.
  bool Prepare(Host host);

 private:
  struct PartitionTable {
    PartitionTable(const patterns::Partition& partition, int rank);
    void AddViews(CohortIndex index, const uint32_t* words, Views& views) const;

    patterns::TableLayout layout;
    std::vector<Symmetry> symmetries;
    TableSpec spec;
    TableAcquisition acquisition;
  };

  std::deque<PartitionTable>& PartitionTables();

  const Size size_;
  const int blank_home_;
  const int max_tiles_;
  const TableSpec index_;
  const TableSpec automaton_;
  TableAcquisition acquisition_;
  std::once_flag chosen_;
  std::vector<patterns::Partition> partitions_;
  std::deque<PartitionTable> partition_tables_;
};

// Returns the tiers for a size and the blank's home, the weakest first, or none if the size has no
// tables. They last as long as the process. It is thread-safe, and only the first call is slow.
std::deque<Tier>& TiersFor(Size size, int blank_home);

}  // namespace puzzle::idastar
