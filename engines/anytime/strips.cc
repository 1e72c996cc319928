#include "engines/anytime/strips.h"

#include <cmath>

namespace puzzle::anytime {
namespace {

// Each cut is shifted from its even place by `shift` of a strip.
std::vector<Strip> CutStrips(Size size, int blank, int count, bool into_rows, double shift,
                             Random& random) {
  const int length = into_rows ? size.height : size.width;
  const int breadth = size.cells() / length;
  const int blank_along = into_rows ? size.Row(blank) : size.Column(blank);
  const bool is_reversed = 2 * blank_along >= length;
  const auto mirrored = [&](int along) { return is_reversed ? length - 1 - along : along; };
  const auto cell = [&](int along, int aside) {
    return into_rows ? mirrored(along) * size.width + aside : aside * size.width + mirrored(along);
  };
  std::vector<Strip> strips;
  int aside = into_rows ? size.Column(blank) : size.Row(blank);
  for (int i = 1, begin = 0; i <= count; ++i) {
    const int end = i == count ? length : std::lround((i + shift) * length / count);
    const int first = std::min(mirrored(begin), mirrored(end - 1));
    const Rectangle area = into_rows ? Rectangle{0, first, {breadth, end - begin}}
                                     : Rectangle{first, 0, {end - begin, breadth}};
    strips.push_back({area, cell(i > 1 ? begin : std::min(mirrored(blank_along), end - 1), aside)});
    aside = random.Below(breadth);
    if (i < count) strips.back().exit = cell(end - 1, aside);
    begin = end;
  }
  return strips;
}

}  // namespace

// The cuts take turns to run across and down, where both fit, and to lie early and late.
std::vector<Strip> StripsOfPhase(int phase, Size size, int blank, int count, Random& random) {
  constexpr double kShift = 0.15;
  const auto fits = [&](int side) { return side >= count * kMinStripWidth; };
  const bool into_rows = fits(size.height) && (phase % 2 == 1 || !fits(size.width));
  return CutStrips(size, blank, count, into_rows, phase / 2 % 2 == 0 ? kShift : -kShift, random);
}

}  // namespace puzzle::anytime
