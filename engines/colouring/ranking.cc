#include "engines/colouring/ranking.h"

#include <climits>

namespace puzzle::colouring {
namespace {

uint64_t Binomial(int n, int k) {
  uint64_t count = n >= k ? 1 : 0;
  for (int i = 0; i < k && count > 0; ++i) count = count * (n - i) / (i + 1);
  return count;
}

}  // namespace

double CountEntries(const Colouring& colouring) {
  const Size size = colouring.size;
  const int places = colouring.metric == Metric::kSlides ? size.width + size.height : size.cells();
  return places * colouring.Arrangements();
}

Ranking::Ranking(const Graph& graph) {
  const Colouring& colouring = graph.colouring();
  const auto& counts = colouring.counts;
  const Colour largest = std::max_element(counts.begin() + 1, counts.end()) - counts.begin();
  last = {largest, counts[largest], counts[largest]};
  uint64_t arrangements = 1;
  for (int colour = 1, cells = colouring.size.cells() - 1; colour < colouring.colours; ++colour) {
    if (colour == largest) continue;
    digits.push_back({static_cast<Colour>(colour), counts[colour], cells});
    arrangements *= Binomial(cells, counts[colour]);
    cells -= counts[colour];
  }
  for (const int index : {0, 1}) {
    Side& side = sides[index];
    uint64_t weight = arrangements * graph.side(index).places;
    side.begin = index == 0 ? 0 : (sides[0].end + 31) / 32 * 32;
    side.end = side.begin + weight;
    for (const Digit& digit : digits) {
      weight /= Binomial(digit.cells, digit.tiles);
      for (int tile = 1; tile <= digit.tiles; ++tile) {
        auto& row = side.terms.emplace_back();
        row.fill(INT_MAX);
        for (int cell = 0; cell < digit.cells; ++cell) {
          row[cell] = std::min<uint64_t>(weight * Binomial(cell, tile), INT_MAX);
        }
      }
    }
  }
}

View::View(const Ranking& ranking, const ColourMap& map, int colours) : ranking(&ranking) {
  for (const Ranking::Digit& digit : ranking.digits) {
    member_counts.push_back(0);
    for (int colour = 1; colour < colours; ++colour) {
      if (map[colour] != digit.colour) continue;
      ++member_counts.back();
      auto& inverted = members.emplace_back();
      for (int plane = 0; plane < kMaxPlanes; ++plane) inverted[plane] = (colour >> plane & 1) - 1;
    }
  }
}

}  // namespace puzzle::colouring
