#include "engines/anytime/pressure.h"

#include <cmath>
#include <numbers>

namespace puzzle::anytime {
namespace {

// The shorter waves would only follow single tiles, and leaving them out saves most of the work.
int WaveCount(int length) { return length / 3 + 1; }

}  // namespace

void PressureField::Matrix::SetToProduct(const Matrix& left, const Matrix& right) {
  std::ranges::fill(values, 0);
  for (int row = 0; row < rows; ++row) {
    float* __restrict sums = &values[row * columns];
    for (int inner = 0; inner < left.columns; ++inner) {
      const float factor = left.values[row * left.columns + inner];
      const float* terms = &right.values[inner * columns];
      for (int column = 0; column < columns; ++column) sums[column] += factor * terms[column];
    }
  }
}

PressureField::Waves::Waves(Host host, int length)
    : by_wave(host, WaveCount(length), length),
      by_place(host, length, WaveCount(length)),
      bending(host) {
  for (int wave = 0; wave < by_wave.rows; ++wave) {
    const float frequency = std::numbers::pi_v<float> * wave / length;
    const float height = std::sqrt((wave == 0 ? 1.0F : 2.0F) / length);
    bending.push_back(2 - 2 * std::cos(frequency));
    for (int place = 0; place < length; ++place) {
      by_wave[wave, place] = by_place[place, wave] = height * std::cos(frequency * (place + 0.5F));
    }
  }
}

PressureField::PressureField(Host host, Size size)
    : across_(host, size.width),
      down_(host, size.height),
      pulls_across_(host, size.height, size.width),
      pulls_down_(pulls_across_),
      outflow_(pulls_across_),
      half_transformed_(host, WaveCount(size.height), size.width),
      spectrum_(host, WaveCount(size.height), WaveCount(size.width)),
      pressure_(outflow_) {}

// The flow between two neighbours is the mean of their pulls, and none crosses an edge. That is as
// if each cell on an edge had a neighbour outside, with the opposite pull.
void PressureField::SumOutflow() {
  const int rows = outflow_.rows, last = outflow_.columns - 1;
  for (int row = 0; row < rows; ++row) {
    float* __restrict outflow = &outflow_[row, 0];
    const float* across = &pulls_across_[row, 0];
    outflow[0] = across[1] + across[0];
    for (int x = 1; x < last; ++x) outflow[x] = across[x + 1] - across[x - 1];
    outflow[last] = -across[last] - across[last - 1];
    const float* above = &pulls_down_[std::max(row - 1, 0), 0];
    const float* below = &pulls_down_[std::min(row + 1, rows - 1), 0];
    const float above_sign = row == 0 ? -1 : 1, below_sign = row == rows - 1 ? -1 : 1;
    for (int x = 0; x <= last; ++x) {
      outflow[x] = (outflow[x] + below_sign * below[x] - above_sign * above[x]) / 2;
    }
  }
}

std::span<const float> PressureField::Solve() {
  SumOutflow();
  half_transformed_.SetToProduct(down_.by_wave, outflow_);
  spectrum_.SetToProduct(half_transformed_, across_.by_place);
  for (int row = 0; row < spectrum_.rows; ++row) {
    for (int column = 0; column < spectrum_.columns; ++column) {
      const float bending = down_.bending[row] + across_.bending[column];
      spectrum_[row, column] = bending > 0 ? spectrum_[row, column] / bending : 0;
    }
  }
  half_transformed_.SetToProduct(spectrum_, across_.by_wave);
  pressure_.SetToProduct(down_.by_place, half_transformed_);
  return pressure_.values;
}

}  // namespace puzzle::anytime
