// Decides when a missing table is worth loading or building.
#pragma once

#include <atomic>
#include <cmath>

#include "engines/api/puzzle_engine.h"

namespace puzzle {

// Applies the ski-rental rule to one table: it sums the time that all searches spend without the
// table, and asks for it once that is a set share of its cost. So easy boards never start a build.
// It is thread-safe.
class TableAcquisition {
 public:
  TableAcquisition(double seconds_to_load, double seconds_to_build)
      : seconds_to_load_(seconds_to_load), seconds_to_build_(seconds_to_build) {}

  double seconds_to_build() const { return seconds_to_build_; }

  // Adds `seconds` to the sum, and returns how to ask for the table now. It returns LOAD or BUILD
  // again whenever the sum passes a further multiple, as the host may refuse or evict the table.
  puzzle_table_mode Charge(double seconds) {
    // The classic rule waits for the whole cost, but tables are built in the background and kept.
    constexpr double kShareOfCost = 0.1;
    const double before = seconds_charged_.fetch_add(seconds);
    const auto passes_multiple_of = [&](double step) {
      return std::floor(before / step) != std::floor((before + seconds) / step);
    };
    if (passes_multiple_of(kShareOfCost * seconds_to_build_)) return PUZZLE_TABLE_BUILD;
    return passes_multiple_of(kShareOfCost * seconds_to_load_) ? PUZZLE_TABLE_LOAD
                                                               : PUZZLE_TABLE_PEEK;
  }

 private:
  double seconds_to_load_;
  double seconds_to_build_;
  std::atomic<double> seconds_charged_ = 0;
};

}  // namespace puzzle
