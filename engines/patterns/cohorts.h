// Numbers the cohorts of a board. The term is from Clausecker's 24puzzle. Here a cohort is a set of
// cells that a pattern's tiles occupy, together with the region of free cells that holds the blank:
//
//     1 # 2 2      These five tiles leave three regions, so they make three cohorts. The blank
//     # 2 2 2      crosses its own region without moving a tile of the pattern, which is free.
//     2 2 # #
//     2 2 # 3
//
// The cohorts of each number of tiles count from 0, by their cells and then by their region. Sets
// with the same number of cells in each row are adjacent, so a sideways move changes it little.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "engines/patterns/placement.h"

namespace puzzle::patterns {

// Calls `visit` for each set of `tiles` cells in order, with its regions in the order of their
// cohorts, which is the largest first. It stops when `visit` returns false.
void ForEachSet(Size size, int tiles,
                absl::FunctionRef<bool(CellSet occupied, std::span<const CellSet> regions)> visit);

// Takes about 30 ns for each cohort, but remembers its answers. It is thread-safe. If it is given a
// host, it polls, and returns 0 if it is stopped.
uint32_t CountCohorts(Size size, int tiles, std::optional<Host> host = std::nullopt);

// Returns the number of ways to choose `count` of `cells` cells.
constexpr size_t CountCellSets(int cells, int count) {
  size_t ways = 1;
  for (int i = 0; i < count; ++i) ways = ways * (cells - i) / (i + 1);
  return ways;
}

// A set of the cells a < b < c has the rank C(a, 1) + C(b, 2) + C(c, 3) in the combinatorial number
// system. Entry [place][cell] is the term of a cell that has `place` others before it.
inline constexpr auto kRankTerms = [] {
  std::array<std::array<uint32_t, kMaxTableCells + 1>, kMaxPatternTiles> terms{};
  for (int place = 0; place < kMaxPatternTiles; ++place) {
    for (int cell = 0; cell <= kMaxTableCells; ++cell) {
      terms[place][cell] = CountCellSets(cell, place + 1);
    }
  }
  return terms;
}();

// Reads the table that finds a cohort's number, for sets of up to `max_tiles` cells.
//
// Each set has an entry, which holds its first cohort and points to its region map. That map has a
// byte for each cell, with the number of the cell's region. Many sets share a map: about 3,300 maps
// serve the 177,100 sets of six cells on 5x5. So the index is small enough for the processor's
// cache.
class CohortIndex {
 public:
  struct Entry {
    uint32_t first_cohort;
    uint32_t region_map;  // The map starts at this byte of the table.
  };

  static size_t Bytes(Size size, int max_tiles);
  // Writes the table into that many zeroed bytes. Throws std::bad_alloc.
  static void Fill(Size size, int max_tiles, Host host, uint8_t* bytes);

  // `bytes` must outlive the index.
  CohortIndex(Size size, int max_tiles, const uint8_t* bytes)
      : cells_(size.cells()), max_tiles_(max_tiles), bytes_(bytes) {}

  int max_tiles() const { return max_tiles_; }

  // Returns the number of a set's entry. That is its rank once the number of cells has been added
  // to it in place of each missing tile, so smaller sets follow larger ones.
  uint32_t SetNumber(CellSet occupied) const {
    uint32_t number = 0;
    for (int place = 0; place < max_tiles_; ++place, occupied &= occupied - 1) {
      number += kRankTerms[place][occupied == 0 ? cells_ : FirstCell(occupied)];
    }
    return number;
  }

  // `blank` must not be in `occupied`.
  uint32_t Find(CellSet occupied, int blank) const {
    const Entry& entry = entries()[SetNumber(occupied)];
    return entry.first_cohort + bytes_[entry.region_map + blank];
  }

  const Entry* entries() const { return reinterpret_cast<const Entry*>(bytes_); }
  const uint8_t* bytes() const { return bytes_; }

 private:
  int cells_;
  int max_tiles_;
  const uint8_t* bytes_;
};

}  // namespace puzzle::patterns
