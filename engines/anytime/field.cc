#include "engines/anytime/field.h"

#include <cstdlib>

namespace puzzle {

Layout::Layout(Size size) : size_(size) {
  const int stride = std::max(2 * size.width - 1, size.width + kWalls);
  steps_ = {-stride, -1, 1, stride};
  max_offset_ = (size.height - 1) * stride + size.width - 1;
  tiles_.resize(2 * max_offset_ + 1);
  for (int dy = 1 - size.height; dy < size.height; ++dy) {
    for (int dx = 1 - size.width; dx < size.width; ++dx) {
      const int distance = std::abs(dx) + std::abs(dy);
      tiles_[dy * stride + dx + max_offset_] = {.offset = static_cast<int16_t>(dy * stride + dx),
                                                .dx = static_cast<int8_t>(dx),
                                                .dy = static_cast<int8_t>(dy),
                                                .rows = Occupant::RowsOf(Network::Code(dx, dy)),
                                                .distance = static_cast<uint16_t>(distance)};
    }
  }
}

void Field::Load(const Position& position) {
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    const int spot = layout_->Spot(cell);
    const int home = layout_->Spot(position.cells[cell]);
    spots_[spot] = layout_->TileWith(home - spot);
    homes_[home] = spots_[spot];
  }
  blank_ = Where(layout_->Spot(position.blank_home));
  homes_[layout_->Spot(position.blank_home)] = kBlank;
  spots_[blank_] = kBlank;
}

}  // namespace puzzle
