#include "engines/patterns/pattern_table.h"

namespace puzzle {

static_assert(std::endian::native == std::endian::little,
              "tables are written in 64-bit words and read in 32-bit ones");

TableLayout::TableLayout(const Partition& partition)
    : size_(partition.size()), blank_home_(partition.blank_home()), adjacency_(size_) {
  for (CellSet homes : partition.patterns()) {
    Pattern& pattern = patterns_.emplace_back();
    for (; homes != 0; homes &= homes - 1) pattern.home.Put(pattern.tiles++, FirstCell(homes));
    pattern.first_bit = bits_;
    pattern.cohorts = CountCohorts(size_, pattern.tiles);
    pattern.orders = (Factorial(pattern.tiles) + 63) / 64 * 64;
    bits_ += pattern.cohorts * pattern.orders;
  }
  for (int cell = 0; cell < size_.cells(); ++cell) {
    for (CellSet around = adjacency_.Around(Only(cell)); around != 0; around &= around - 1) {
      const int next = FirstCell(around);
      for (int home = 0; home < size_.cells(); ++home) {
        if (size_.Distance(next, home) < size_.Distance(cell, home)) {
          toward_[home][cell] |= Only(next);
        }
      }
    }
  }
}

}  // namespace puzzle
