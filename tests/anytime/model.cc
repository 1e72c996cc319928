#include "tests/anytime/model.h"

#include <cmath>

namespace puzzle {
namespace {

constexpr int kUnits = Network::kUnits;
using Units = std::array<float, kUnits>;

// Calls visit(rows) with the rows of weights of each window that touches the board.
template <Network::View kView, typename Visit>
void ForEachWindow(Size size, const std::vector<uint8_t>& codes, const Visit& visit) {
  for (int y = 3 - kView.side; y + 2 < size.height; ++y) {
    for (int x = 3 - kView.side; x + 2 < size.width; ++x) {
      std::array<int, kView.slots() + 1> rows;
      for (int slot = 0; slot < kView.slots(); ++slot) {
        const int cell = (y + slot / kView.side) * size.width + x + slot % kView.side;
        rows[slot] = kView.Row(codes[cell], slot);
      }
      rows.back() = kView.bias;
      visit(rows);
    }
  }
}

template <typename Visit>
void ForEachWindow(const Inputs& inputs, const Visit& visit) {
  ForEachWindow<Network::kCells>(inputs.size, inputs.cells, visit);
  ForEachWindow<Network::kHomes>(inputs.size, inputs.homes, visit);
}

void Add(const float* __restrict row, float* __restrict sums) {
  for (int unit = 0; unit < kUnits; ++unit) sums[unit] += row[unit];
}

}  // namespace

Inputs::Inputs(const Layout& layout, const Position& position)
    : size{position.size.width + 4, position.size.height + 4},
      cells(size.cells(), Network::kWall),
      homes(cells) {
  Field field(layout);
  field.Load(position);
  lengths.reserve(position.size.cells());
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    const int spot = layout.Spot(cell);
    const Occupant& tile = field[spot];
    const int padded = (position.size.Row(cell) + 2) * size.width + position.size.Column(cell) + 2;
    cells[padded] = tile.first_row() / Network::kPerCode;
    homes[padded] = field.OfHome(spot).first_row() / Network::kPerCode;
    if (spot == field.blank()) continue;
    lengths.push_back(Network::Length(std::abs(tile.dx), std::abs(tile.dy)) - Network::kLengths);
    excess += Network::Excess(std::abs(tile.dx), std::abs(tile.dy));
    if (tile.dy == 0) reversals += field.Reversals(spot, tile, /*in_row=*/true);
    if (tile.dx == 0) reversals += field.Reversals(spot, tile, /*in_row=*/false);
  }
  reversals /= 2;
}

Model::Model(Random& random) : weights_(Network::kWeights), gradients_(Network::kWeights) {
  for (int unit = 0; unit < kUnits; ++unit) {
    AddWindowShares(Network::kCells, unit, random);
    AddWindowShares(Network::kHomes, unit, random);
  }
  AddLengthShares();
  AddShare(Network::kReversal, {kPair}, 2.5F);
  SumShares();
}

Model::Model(const Network& network) : weights_(network.weights.begin(), network.weights.end()) {
  for (float& weight : weights_) weight /= Network::kMove;
}

void Model::AddShare(int weight, const Name& name, float start) {
  // A parameter that every window uses many times must move slowly.
  const float pace = name.kind == kExact ? 0.5F : name.kind <= kBias ? 0.3F : 2.0F;
  const auto [entry, fresh] = names_.emplace(name, parameters_.size());
  if (fresh) parameters_.push_back({start, pace});
  shares_.push_back({weight, entry->second});
}

void Model::AddWindowShares(const Network::View& view, int unit, Random& random) {
  const auto noise = [&] { return static_cast<float>((random.Below(2001) - 1000.0) * 1e-5); };
  const Symmetry twin{.transpose = unit % 2 == 1};
  const int pair = view.bias + unit / 2;
  const Size bands{Network::kBands, Network::kBands};
  AddShare(view.bias + unit, {kBias, {pair}}, 0);
  for (int slot = 0; slot < view.slots(); ++slot) {
    const int image = twin.Apply({view.side, view.side}, slot);
    if (view.bias == Network::kHomes.bias) {
      AddShare(view.Row(Network::kBlank, slot) + unit, {kNoTile, {pair, image, 1}}, noise());
    }
    AddShare(view.Row(Network::kWall, slot) + unit, {kNoTile, {pair, image}}, noise());
    for (int code = 0; code < Network::kWall; ++code) {
      const int weight = view.Row(code, slot) + unit;
      const int x = bands.Column(twin.Apply(bands, code)) - Network::kBands / 2;
      const int y = bands.Row(twin.Apply(bands, code)) - Network::kBands / 2;
      AddShare(weight, {kExact, {pair, image, x, y}}, 0);
      AddShare(weight, {kByColumns, {pair, image, x}}, noise());
      AddShare(weight, {kByRows, {pair, image, y}}, noise());
      AddShare(weight, {kBySigns, {pair, image, std::clamp(x, -1, 1), std::clamp(y, -1, 1)}},
               noise());
    }
  }
}

void Model::AddLengthShares() {
  for (int x = 0; x <= Network::kLongest; ++x) {
    for (int y = 0; y <= Network::kLongest; ++y) {
      AddShare(Network::Length(x, y), {kLength, {std::min(x, y), std::max(x, y)}}, 0);
      for (const int steps : {x, y}) {
        for (int step = 1; step <= steps; ++step) {
          AddShare(Network::Length(x, y), {kStep, {step}}, static_cast<float>(1 + 0.2 * step));
        }
      }
    }
  }
  AddShare(Network::kSlope, {kStep, {Network::kLongest}}, 0);
}

void Model::SumShares() {
  std::ranges::fill(weights_, 0);
  for (const Share& share : shares_) weights_[share.weight] += parameters_[share.parameter].value;
}

float Model::Estimate(const Inputs& inputs, Sums& sums) const {
  sums.clear();
  Units activity{};
  ForEachWindow(inputs, [&](const auto& rows) {
    Units window;
    for (int unit = 0; unit < kUnits; ++unit) {
      float sum = 0;
#pragma GCC unroll 10
      for (const size_t row : rows) sum += weights_[row + unit];
      window[unit] = sum;
      activity[unit] += (sum + std::abs(sum)) / 2;
    }
    sums.insert(sums.end(), window.begin(), window.end());
  });
  float estimate = 0;
  for (int unit = 0; unit < kUnits / 2; ++unit)
    estimate += activity[unit] - activity[kUnits / 2 + unit];
  for (const int length : inputs.lengths) estimate += weights_[Network::kLengths + length];
  return estimate + inputs.excess * weights_[Network::kSlope] +
         inputs.reversals * weights_[Network::kReversal];
}

void Model::Blame(const Inputs& inputs, const Sums& sums, float error) {
  const float* window = sums.data();
  ForEachWindow(inputs, [&](const auto& rows) {
    Units gradient;
    for (int unit = 0; unit < kUnits / 2; ++unit) {
      gradient[unit] = error * static_cast<float>(window[unit] > 0);
      gradient[kUnits / 2 + unit] = -error * static_cast<float>(window[kUnits / 2 + unit] > 0);
    }
    for (const int row : rows) Add(gradient.data(), &gradients_[row]);
    window += kUnits;
  });
  for (const int length : inputs.lengths) gradients_[Network::kLengths + length] += error;
  gradients_[Network::kSlope] += error * inputs.excess;
  gradients_[Network::kReversal] += error * inputs.reversals;
}

void Model::Learn(float rate) {
  constexpr float kMeanKept = 0.9F;
  constexpr float kSquareKept = 0.995F;
  for (const Share& share : shares_)
    parameters_[share.parameter].gradient += gradients_[share.weight];
  std::ranges::fill(gradients_, 0);
  ++steps_;
  const float step =
      rate * std::sqrt(1 - std::pow(kSquareKept, steps_)) / (1 - std::pow(kMeanKept, steps_));
  for (Parameter& parameter : parameters_) {
    // The tiny term keeps unused parameters out of the subnormal numbers, which are slow.
    const float gradient = std::exchange(parameter.gradient, 0) + 1e-12F;
    parameter.mean = kMeanKept * parameter.mean + (1 - kMeanKept) * gradient;
    parameter.square = kSquareKept * parameter.square + (1 - kSquareKept) * gradient * gradient;
    parameter.value -= step * parameter.pace * parameter.mean / (std::sqrt(parameter.square) + 1);
  }
  SumShares();
}

Network Model::Rounded() const {
  Network network;
  std::ranges::transform(weights_, network.weights.begin(), [](float weight) {
    return static_cast<int16_t>(weight * Network::kMove + std::copysign(0.5F, weight));
  });
  return network;
}

}  // namespace puzzle
