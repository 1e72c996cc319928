// Chooses the partitions that each size and goal uses.
#include <algorithm>
#include <map>
#include <string_view>

#include "engines/patterns/partition.h"

namespace puzzle::patterns {
namespace {

// These were chosen with engines/idastar/tools/measure_partitions.cc.
constexpr std::string_view kMeasured[] = {
    "_aaa-aaaa-bbbb-bbbb",           "a_aa-aaaa-bbbb-bbbb",
    "aaaa-a_aa-bbbb-bbbb",           "_abbb-aabbb-aacdd-accdd-cccdd",
    "_aabb-aabbb-aabcc-dddcc-dddcc", "_abbb-aabbb-aaccc-addcc-ddddc",
    "_abbb-aabbc-aaabc-dddcc-dddcc", "_abbb-aabbb-aacdd-cacdd-cccdd",
    "_abbb-aaabb-aacbc-ddccc-ddddc", "_aabb-aaabb-ccabb-ccddd-ccddd",
    "_aabb-aaabb-acdbb-ccddd-cccdd", "_aaaa-bbbaa-bbbcc-dddcc-dddcc",
    "_abbb-aabbb-aaacc-ddddc-ddccc", "_aaab-aabab-ccbbb-ccddd-ccddd",
    "_abbb-aabbb-aaacc-ddccc-ddddc", "_abbb-aaabb-aaccb-dddcc-dddcc",
    "_aabb-aaabb-acbbd-ccddd-cccdd",
};

// Sums the squared distances within each pattern. Tiles whose homes are close obstruct each other
// the most, and a table counts that only if they are in one pattern.
int Spread(Size size, const std::vector<int>& cells, int max_tiles) {
  int spread = 0;
  for (int i = 0; i < std::ssize(cells); ++i) {
    for (int j = i - i % max_tiles; j < i; ++j) {
      const int distance = size.Distance(cells[i], cells[j]);
      spread += distance * distance;
    }
  }
  return spread;
}

// Swaps tiles between the runs of `max_tiles` in `cells` while that helps. Returns their spread.
int Tighten(Size size, std::vector<int>& cells, int max_tiles) {
  int spread = Spread(size, cells, max_tiles);
  for (int before = spread + 1; spread < before;) {
    before = spread;
    for (int i = 0; i < std::ssize(cells); ++i) {
      for (int j = 0; j < i - i % max_tiles; ++j) {
        std::swap(cells[i], cells[j]);
        const int changed = Spread(size, cells, max_tiles);
        if (changed >= spread) std::swap(cells[i], cells[j]);
        spread = std::min(spread, changed);
      }
    }
  }
  return spread;
}

// Sweeps the board in each of eight directions, cuts the sweep into patterns and tightens them.
std::vector<Partition> CompactPartitions(Size size, int blank_home, int max_tiles) {
  std::multimap<int, Partition> found;  // The key is the spread.
  for (const Symmetry sweep : Symmetry::All()) {
    std::vector<int> cells(size.cells());
    for (int cell = 0; cell < size.cells(); ++cell) {
      cells[size.cells() - 1 - sweep.Apply(size, cell)] = cell;
    }
    std::erase(cells, blank_home);
    const int spread = Tighten(size, cells, max_tiles);
    std::vector<CellSet> patterns((cells.size() + max_tiles - 1) / max_tiles);
    for (size_t i = 0; i < cells.size(); ++i) patterns[i / max_tiles] |= Only(cells[i]);
    found.emplace(spread, Partition(size, patterns));
  }

  std::vector<Partition> distinct;
  for (const auto& entry : found) {
    const Partition& partition = entry.second;
    const bool is_new =
        std::ranges::none_of(partition.DistinctSymmetries(), [&](Symmetry symmetry) {
          return std::ranges::count(distinct, partition.Mirrored(symmetry.Inverse())) > 0;
        });
    if (is_new) distinct.push_back(partition);
  }
  return distinct;
}

// More partitions pay for their memory only where searches are long enough to choose among them.
size_t PartitionsWorthHolding(const Partition& first) {
  constexpr size_t kEnoughViews = 8;  // This is twice as many as one search uses, by choice.
  if (first.size().cells() <= 16 || first.max_tiles() < MaxPatternTiles(first.size())) return 1;
  return std::max<size_t>(2, kEnoughViews / first.DistinctSymmetries().size());
}

}  // namespace

std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles) {
  std::vector<Partition> chosen;
  for (const std::string_view drawing : kMeasured) {
    Partition partition(drawing);
    if (partition.size() == size && partition.blank_home() == blank_home &&
        partition.max_tiles() == max_tiles) {
      chosen.push_back(std::move(partition));
    }
  }
  if (!chosen.empty()) return chosen;
  chosen = CompactPartitions(size, blank_home, max_tiles);
  const size_t count = std::min(chosen.size(), PartitionsWorthHolding(chosen.front()));
  return {chosen.begin(), chosen.begin() + count};
}

}  // namespace puzzle::patterns
