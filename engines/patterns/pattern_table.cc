#include "engines/patterns/pattern_table.h"

namespace puzzle::patterns {

static_assert(std::endian::native == std::endian::little,
              "tables are written in 64-bit words and read in bytes");

std::pair<PatternShape, Symmetry> PatternShape::Least(Size size, CellSet homes, int blank_home) {
  const CellSet region = Adjacency(size).Region(homes, blank_home);
  const auto image = [&](Symmetry symmetry) {
    return PatternShape{size, Mirrored(size, homes, symmetry),
                        FirstCell(Mirrored(size, region, symmetry))};
  };
  const Symmetry least = std::ranges::min(Symmetry::Keeping(size), {}, image);
  return {image(least), least};
}

std::string PatternShape::Drawing() const {
  return Draw(size, [&](int cell) {
    return (homes & Only(cell)) != 0 ? 'x' : cell == blank_home ? '_' : '.';
  });
}

Pattern::Pattern(const PatternShape& shape)
    : shape_(shape),
      tiles_(std::popcount(shape.homes)),
      cohorts_(CountCohorts(shape.size, tiles_)),
      adjacency_(shape.size) {
  CellSet homes = shape.homes;
  for (int tile = 0; tile < tiles_; ++tile, homes &= homes - 1) {
    const int home = FirstCell(homes);
    home_.Put(tile, home);
    for (int cell = 0; cell < size().cells(); ++cell) {
      for (CellSet around = adjacency_.Around(Only(cell)); around != 0; around &= around - 1) {
        const int next = FirstCell(around);
        if (size().Distance(next, home) < size().Distance(cell, home)) {
          toward_[tile][cell] |= Only(next);
        }
      }
    }
  }
}

}  // namespace puzzle::patterns
