// Chooses the partitions that each size and goal uses.
#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>

#include "engines/patterns/cohorts.h"
#include "engines/patterns/partition.h"

namespace puzzle::patterns {
namespace {

// engines/idastar/tools/choose_partitions.cc wrote these.
constexpr std::string_view kMeasured[] = {
#include "engines/patterns/partitions_5x5.inc"
};

// A tiling cuts the whole board into blocks. Without the blank's home, the blocks are a partition,
// so the partitions of two homes differ only in the small tables of the blocks that hold them.
using Tiling = std::vector<CellSet>;

// Walks to and fro along strips of `thickness` rows, or columns if `turn` transposes, and cuts a
// block after every `max_tiles` cells. A last single row joins the strip before it.
Tiling CutStrips(Size size, int max_tiles, Symmetry turn, int thickness) {
  const Size turned = turn.Apply(size);
  const auto order = [&](int cell) {
    const int strip = std::min(turned.Row(cell), turned.height - 2) / thickness;
    const int column = strip % 2 == 0 ? turned.Column(cell) : -turned.Column(cell);
    return std::tuple(strip, column, turned.Row(cell));
  };
  std::vector<int> cells(size.cells());
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::sort(cells, {}, order);
  Tiling tiling((size.cells() + max_tiles - 1) / max_tiles);
  for (int i = 0; i < size.cells(); ++i) {
    tiling[i / max_tiles] |= Only(turn.Apply(turned, cells[i]));
  }
  return tiling;
}

// Returns the least of a tiling's mirror images, with its blocks in order.
Tiling LeastImage(Size size, const Tiling& tiling) {
  std::vector<Tiling> images;
  for (const Symmetry symmetry : Symmetry::Keeping(size)) {
    Tiling& image = images.emplace_back(tiling);
    for (CellSet& block : image) block = Mirrored(size, block, symmetry);
    std::ranges::sort(image);
  }
  return std::ranges::min(images);
}

// More tilings pay for their memory only where searches are long enough to choose among them.
size_t TilingsWorthHolding(Size size, int max_tiles) {
  constexpr double kBytesForAll = 250e6, kMostTilings = 3;
  if (size.cells() <= 16 || max_tiles < MaxPatternTiles(size)) return 1;
  const double placements = 1.0 * CountCellSets(size.cells(), max_tiles) * Factorial(max_tiles);
  const double bytes_each = placements / 8 * size.cells() / max_tiles;
  return static_cast<size_t>(std::clamp(kBytesForAll / bytes_each, 1.0, kMostTilings));
}

// Returns the most compact tilings, no two of which are mirror images.
std::vector<Tiling> CompactTilings(Size size, int max_tiles) {
  std::multimap<int, Tiling> by_spread;
  for (const bool transpose : {false, true}) {
    for (const int thickness : {2, 3, 4}) {
      const Tiling tiling = CutStrips(size, max_tiles, {.transpose = transpose}, thickness);
      by_spread.emplace(Spread(size, tiling), LeastImage(size, tiling));
    }
  }
  std::vector<Tiling> tilings;
  for (const auto& [spread, tiling] : by_spread) {
    if (std::ranges::count(tilings, tiling) == 0) tilings.push_back(tiling);
  }
  tilings.resize(std::min(tilings.size(), TilingsWorthHolding(size, max_tiles)));
  return tilings;
}

Partition WithoutHome(Size size, Tiling tiling, int blank_home) {
  for (CellSet& block : tiling) block &= ~Only(blank_home);
  std::erase(tiling, 0);
  return {size, tiling};
}

// A partition is better the more pairs of tiles share a pattern.
int CountPairs(const Partition& partition) {
  int pairs = 0;
  for (const CellSet cells : partition.patterns()) pairs += CountCellSets(std::popcount(cells), 2);
  return pairs;
}

}  // namespace

int Spread(Size size, std::span<const CellSet> blocks) {
  int spread = 0;
  for (const CellSet block : blocks) {
    for (CellSet rest = block; rest != 0; rest &= rest - 1) {
      for (CellSet later = rest; later != 0; later &= later - 1) {
        const int distance = size.Distance(FirstCell(rest), FirstCell(later));
        spread += distance * distance;
      }
    }
  }
  return spread;
}

std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles) {
  if (max_tiles >= size.cells() - 1) return {WithoutHome(size, {AllCells(size)}, blank_home)};
  std::vector<Partition> chosen;
  const auto add = [&](const Partition& partition) {
    const bool is_new = std::ranges::count(chosen, partition) == 0;
    if (is_new && partition.blank_home() == blank_home) chosen.push_back(partition);
  };
  const std::vector<Symmetry> symmetries = Symmetry::Keeping(size);
  for (const std::string_view drawing : kMeasured) {
    const Partition partition(drawing);
    if (partition.size() != size || partition.max_tiles() != max_tiles) continue;
    for (const Symmetry symmetry : symmetries) add(partition.Mirrored(symmetry));
  }
  if (!chosen.empty()) return chosen;

  for (const Tiling& tiling : CompactTilings(size, max_tiles)) {
    const size_t first = chosen.size();
    for (const Symmetry symmetry : symmetries) {
      add(WithoutHome(size, tiling, symmetry.Inverse().Apply(size, blank_home)).Mirrored(symmetry));
    }
    std::ranges::stable_sort(std::span(chosen).subspan(first), std::greater(), CountPairs);
  }
  return chosen;
}

}  // namespace puzzle::patterns
