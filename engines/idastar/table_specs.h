// Describes each kind of table to the host: its key, its size and how to fill it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "engines/api/host.h"
#include "engines/patterns/build_host.h"
#include "engines/patterns/pattern_table.h"

namespace puzzle {

// Immutable. Once a host has seen it, it must stay for as long as the engine is loaded.
class TableSpec {
 public:
  // A CohortIndex.
  static TableSpec ForCohorts(Size size, int max_tiles);
  // An Automaton.
  static TableSpec ForAutomaton(Size size, size_t strings_per_cell);
  // A PatternTable. `layout` is the partition's, and must outlive the spec.
  static TableSpec ForPartition(const Partition& partition, const TableLayout& layout);

  // As Host::Table.
  const uint32_t* Get(Host host, puzzle_table_mode mode) const;

 private:
  using Fill = std::function<void(BuildHost& host, void* bytes)>;

  TableSpec(std::string key, std::string description, uint64_t bytes, Fill fill);

  std::string key_;
  std::string description_;
  uint64_t bytes_;
  Fill fill_;
};

}  // namespace puzzle
