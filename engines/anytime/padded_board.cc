#include "engines/anytime/padded_board.h"

namespace puzzle::anytime {

PaddedGrid::PaddedGrid(Host host, Size size) : size_(size), offsets_(host) {
  const int stride = std::max(2 * size.width - 1, size.width + kWalls);
  steps_ = {-stride, -1, 1, stride};
  max_delta_ = (size.height - 1) * stride + size.width - 1;
  offsets_.resize(2 * max_delta_ + 1);
  for (int dy = 1 - size.height; dy < size.height; ++dy) {
    for (int dx = 1 - size.width; dx < size.width; ++dx) {
      offsets_[dy * stride + dx + max_delta_] = {
          static_cast<int16_t>(dy * stride + dx), static_cast<int8_t>(dx), static_cast<int8_t>(dy),
          TileOffset::RowsOf(Network::Code(dx, dy)), static_cast<uint16_t>(abs(dx) + abs(dy))};
    }
  }
  host.Poll();
}

void PaddedBoard::Load(const Position& position) {
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    const int index = grid_->Index(cell);
    const int home = grid_->Index(position.cells[cell]);
    by_index_[index] = by_home_[home] = grid_->Offset(home - index);
  }
  blank_ = Where(grid_->Index(position.blank_home));
  by_index_[blank_] = by_home_[grid_->Index(position.blank_home)] = kBlank;
}

}  // namespace puzzle::anytime
