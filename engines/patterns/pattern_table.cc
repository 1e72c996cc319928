#include "engines/patterns/pattern_table.h"

#include <stdexcept>

namespace puzzle::patterns {

static_assert(std::endian::native == std::endian::little,
              "tables are written in 64-bit words and read in 32-bit ones");

TableLayout::TableLayout(const Partition& partition)
    : size_(partition.size()), blank_home_(partition.blank_home()), adjacency_(size_) {
  for (CellSet homes : partition.patterns()) {
    Pattern& pattern = patterns_.emplace_back();
    for (; homes != 0; homes &= homes - 1) pattern.home.Put(pattern.tiles++, FirstCell(homes));
    pattern.first_bit = bits_;
    pattern.cohorts = CountCohorts(size_, pattern.tiles);
    pattern.permutations = (Factorial(pattern.tiles) + 63) / 64 * 64;
    const uint64_t end = bits_ + uint64_t{pattern.cohorts} * pattern.permutations;
    if (end > UINT32_MAX) throw std::length_error("a partition's table must be below 512 MiB");
    bits_ = end;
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

}  // namespace puzzle::patterns
