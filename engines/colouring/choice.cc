#include "engines/colouring/choice.h"

#include <cmath>
#include <cstring>

#include "engines/colouring/ranking.h"
#include "engines/puzzle/random.h"

namespace puzzle::colouring {
inline double Tune(const char* n, double d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}  // TUNE
namespace {

// The most entries in a table of each kind, and how many such tables there are.
const double kMaxExactEntries = 1.1e9;
const double kQuickEntries = Tune("QE", 1.3e7), kStrongEntries = Tune("SE", 3.2e8);
const int kQuickTables = Tune("QT", 4), kStrongTables = Tune("ST", 8);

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
    const int kTries = Tune("TRIES", 1500);
    const double kRepeatGap = Tune("GAP", 1.5), kHeat = Tune("HEAT", 1);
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

bool HasExactTable(const Colouring& problem) { return CountEntries(problem) <= kMaxExactEntries; }

std::vector<ColourMap> ChooseColourings(const Colouring& problem) {
  std::vector<ColourMap> maps;
  if (const char* list = getenv("MAPS")) {  // TUNE
    const size_t n = problem.colours - 1;
    for (; strlen(list) >= n; list += std::min<size_t>(n + 1, strlen(list))) {
      auto& m = maps.emplace_back();
      for (size_t i = 0; i < n; ++i) m[i + 1] = list[i] - 'a' + 1;
    }
    return maps;
  }
  const auto add = [&](int count, double max_entries) {
    for (Chooser chooser(problem); count > 0; --count) {
      ColourMap map = chooser.Next(max_entries);
      if (problem.Merged(map).colours > 2 && std::ranges::count(maps, map) == 0)
        maps.push_back(map);
    }
  };
  if (CountEntries(problem) > kQuickTables * kQuickEntries) add(kQuickTables, kQuickEntries);
  if (HasExactTable(problem)) {
    maps.push_back(SameColours());
  } else {
    add(kStrongTables, kStrongEntries);
  }
  return maps;
}

}  // namespace puzzle::colouring
