// Decides when a missing table is worth loading or building.
#pragma once

#include <atomic>

#include "engines/patterns/cohorts.h"

namespace puzzle::idastar {

// Applies the ski-rental rule to one table: it sums the time that all searches spend without the
// table, and asks for it once that is a set share of its cost. So easy boards never start a build.
// It is thread-safe.
class TableAcquisition {
 public:
  // `rank` counts the partitions of the same tier that are better than this one.
  TableAcquisition(Size size, int max_tiles, int rank = 0);

  double seconds_to_build() const { return seconds_to_build_; }

  // Adds `seconds` to the sum, and returns how to ask for the table now. It returns LOAD or BUILD
  // again whenever the sum passes a further multiple, as the host may refuse or evict the table.
  puzzle_table_mode Charge(double seconds);

 private:
  double seconds_to_load_;
  double seconds_to_build_;
  std::atomic<double> seconds_charged_ = 0;
};

}  // namespace puzzle::idastar
