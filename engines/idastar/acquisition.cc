#include "engines/idastar/acquisition.h"

#include <cmath>

#include "engines/patterns/placement.h"

namespace puzzle::idastar {

// The constants are rough figures for one thread, with no measurement in the repository. A table's
// exact size would need its cohorts counted, which an easy board should not wait for.
TableAcquisition::TableAcquisition(Size size, int max_tiles, int rank) {
  constexpr double kSecondsPerTable = 2e-3, kSecondsToLoadByte = 1e-9, kSecondsToBuildByte = 40e-9;
  constexpr double kRegionsPerCellSet = 1.5;
  constexpr double kCostPerRank = 4;  // Each further partition gains less, so it counts as dearer.
  const double cohorts = patterns::CountCellSets(size.cells(), max_tiles) * kRegionsPerCellSet;
  const double pattern_count = (size.cells() - 1.0) / max_tiles;
  const double bytes = cohorts * patterns::Factorial(max_tiles) * pattern_count / 8;
  seconds_to_load_ = (1 + kCostPerRank * rank) * (kSecondsPerTable + bytes * kSecondsToLoadByte);
  seconds_to_build_ = (1 + kCostPerRank * rank) * (kSecondsPerTable + bytes * kSecondsToBuildByte);
}

puzzle_table_mode TableAcquisition::Charge(double seconds) {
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

}  // namespace puzzle::idastar
