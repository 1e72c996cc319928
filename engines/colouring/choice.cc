#include "engines/colouring/choice.h"

#include "engines/colouring/ranking.h"
#include "engines/puzzle/random.h"

namespace puzzle::colouring {
namespace {

// An exact table of this many entries takes 131 MiB.
constexpr double kMaxExactEntries = 1.1e9;
static_assert(kMaxExactEntries <= kMaxEntries);

// Tables of one strength. A problem has a tier if it has `min_problem` entries or more.
struct Tier {
  double max_entries;
  int tables;
  double min_problem;
};
// On 4x4 they tell five, six and seven tiles apart.
constexpr std::array<Tier, 3> kTiers = {
    {{3.5e6, 6, 3e7}, {3.2e7, kMaxViews, kMaxExactEntries}, {3.2e8, kMaxViews, 3e11}}};

// Merges colours so that each group's homes lie close together, since a tile then gains little by
// going to another's home. Colours that earlier choices have merged count as further apart, so that
// each table knows something that the others do not.
class Chooser {
 public:
  explicit Chooser(const Colouring& problem) : problem_(problem) {
    const Size size = problem.size;
    // A tile that no cell needs has the last colour, and is at home on any open cell.
    const auto colour = [&](int cell) {
      return problem.goal[cell] == Colouring::kOpen ? problem.colours - 1 : problem.goal[cell];
    };
    for (int a = 0; a < size.cells(); ++a) {
      for (int b = 0; b < size.cells() && problem.goal[a] != Colouring::kOpen; ++b) {
        if (colour(a) != colour(b)) gaps_[colour(a)][colour(b)] += size.Distance(a, b);
      }
    }
  }

  // Returns a map with at most `max_entries`, by local search from the one with a single colour.
  ColourMap Next(double max_entries) {
    // These come from trial runs on 4x4 in slides, and on the top row and left column of 5x5.
    constexpr int kTries = 3000;
    constexpr double kRepeatGap = 1, kHeat = 0.3;
    const int tiles = problem_.colours - 1;
    ColourMap map{};
    std::fill_n(map.begin() + 1, tiles, 1);
    ColourMap best = map;
    double loss = Loss(map), least = loss;
    for (int tries = kTries; tries > 0; --tries) {
      ColourMap next = map;
      Colour& one = next[1 + random_.Below(tiles)];
      Colour& other = next[1 + random_.Below(tiles)];
      const uint64_t kind = random_.Below(3);
      if (kind == 0) std::swap(one, other);
      if (kind != 0) one = kind == 1 ? other : 1 + random_.Below(tiles);
      ColourMap numbered = next;
      if (next == map || CountEntries(problem_.Merged(numbered)) > max_entries) continue;
      // Threshold accepting: early on, it also takes a change that is a little worse.
      const double next_loss = Loss(next);
      if (next_loss > loss + kHeat * tries / kTries) continue;
      map = next;
      loss = next_loss;
      if (loss < least) best = map, least = loss;
    }
    for (int a = 1; a <= tiles; ++a) {
      for (int b = 1; b <= tiles; ++b) {
        if (a != b && best[a] == best[b] && gaps_[a][b] > 0)
          gaps_[a][b] += kRepeatGap * problem_.counts[a] * problem_.counts[b];
      }
    }
    return best;
  }

 private:
  // The sum, over the tiles, of the mean gap from a tile's home to the homes in its group.
  double Loss(const ColourMap& map) const {
    std::array<double, kMaxCells> gaps{}, tiles{};
    for (int a = 1; a < problem_.colours; ++a) {
      tiles[map[a]] += problem_.counts[a];
      double sum = 0;
      for (int b = 1; b < problem_.colours; ++b) sum += map[a] == map[b] ? gaps_[a][b] : 0;
      gaps[map[a]] += sum;
    }
    double loss = 0;
    for (int group = 1; group < problem_.colours; ++group)
      loss += gaps[group] / std::max(tiles[group], 1.0);
    return loss;
  }

  const Colouring& problem_;
  // Between two colours: the distances between their homes, summed.
  std::array<std::array<double, kMaxCells>, kMaxCells> gaps_{};
  Random random_{1};
};

}  // namespace

bool HasTables(const Colouring& problem) {
  // The smallest such colouring tells only the rarest colour from the rest.
  const auto counts = std::span(problem.counts).first(problem.colours);
  ColourMap map{};
  std::fill_n(map.begin() + 1, problem.colours - 1, 1);
  map[std::min_element(counts.begin() + 1, counts.end()) - counts.begin()] = 2;
  return HasExactTable(problem) || CountEntries(problem.Merged(map)) <= kTiers.back().max_entries;
}

bool HasExactTable(const Colouring& problem) { return CountEntries(problem) <= kMaxExactEntries; }

std::vector<ColourMap> ChooseColourings(const Colouring& problem, Checkpoint checkpoint) {
  std::vector<ColourMap> maps;
  for (const Tier& tier : kTiers) {
    if (CountEntries(problem) <= tier.min_problem) break;
    Chooser chooser(problem);
    for (int i = 0; i < tier.tables; ++i, checkpoint()) {
      ColourMap map = chooser.Next(tier.max_entries);
      if (problem.Merged(map).colours > 2 && std::ranges::count(maps, map) == 0)
        maps.push_back(map);
    }
  }
  if (HasExactTable(problem)) maps.push_back(SameColours());
  return maps;
}

}  // namespace puzzle::colouring
