#include "engines/colouring/colouring.h"

#include "engines/puzzle/canonical.h"

namespace puzzle::colouring {
namespace {

Ending ColourPosition(const Position& position, Metric metric, bool is_transposed) {
  // At first each piece has a colour of its own name, except that the blank and 0 trade names.
  const auto colour = [&](int piece) -> Colour {
    return piece == position.blank_home ? 0 : piece == 0 ? position.blank_home : piece;
  };
  Colouring named{position.size, 0, metric, static_cast<uint8_t>(position.size.cells())};
  for (int cell = 0; cell < std::min(position.size.cells(), kMaxCells); ++cell) {
    const int wanted = position.Wanted(cell);
    named.goal[cell] = wanted == Position::kOpen ? Colouring::kOpen : colour(wanted);
    ++named.counts[colour(position.cells[cell])];
    if (wanted == position.Wanted(position.blank_home)) named.blank_homes |= Only(cell);
  }
  ColourMap map = SameColours();
  Ending ending{named.Merged(map), {}, is_transposed};
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    ending.cells[cell] = map[colour(position.cells[cell])];
  }
  return ending;
}

}  // namespace

double Colouring::Arrangements() const {
  double count = 1;
  for (int colour = 1, placed = 0; colour < colours; ++colour) {
    for (int tile = 1; tile <= counts[colour]; ++tile) count = count * ++placed / tile;
  }
  return count;
}

Colouring Colouring::Merged(ColourMap& map) const {
  Colouring merged{size, blank_homes, metric, 1};
  ColourMap numbers{};
  const auto number = [&](Colour colour) {
    if (colour != 0 && numbers[map[colour]] == 0) numbers[map[colour]] = merged.colours++;
    return numbers[map[colour]];
  };
  for (int cell = 0; cell < size.cells(); ++cell) {
    merged.goal[cell] = goal[cell] == kOpen ? kOpen : number(goal[cell]);
  }
  for (int colour = 0; colour < colours; ++colour) {
    if (counts[colour] > 0) merged.counts[number(colour)] += counts[colour];
  }
  for (int colour = 0; colour < colours; ++colour) map[colour] = numbers[map[colour]];
  return merged;
}

std::string Colouring::Drawing() const {
  constexpr std::string_view kSigns = "0abcdefghijklmnopqrstuvwxyz12345";
  std::string drawing;
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell > 0 && size.Column(cell) == 0) drawing += '-';
    drawing += goal[cell] == kOpen ? '_' : kSigns[goal[cell]];
  }
  return drawing;
}

std::vector<Ending> EndingsOf(const Position& position, Metric metric) {
  const Ending whole = ColourPosition(position, metric, /*is_transposed=*/false);
  if (metric == Metric::kSlides) {
    return {whole, ColourPosition(Transposed(position), metric, /*is_transposed=*/true)};
  }
  std::vector<Ending> endings(2, whole);
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    endings[position.size.Distance(0, cell) % 2].colouring.blank_homes &= ~Only(cell);
  }
  std::erase_if(endings, [](const Ending& ending) { return ending.colouring.blank_homes == 0; });
  return endings;
}

}  // namespace puzzle::colouring
