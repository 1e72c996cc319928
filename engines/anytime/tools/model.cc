#include "engines/anytime/tools/model.h"

#include <cmath>

namespace puzzle::anytime {
namespace {

constexpr int kUnits = Network::kUnits;
constexpr int kLinear = Network::kHiddenWeights;  // The linear weights start here.
constexpr float kHiddenStep = static_cast<float>(Network::kHiddenStep) / Network::kOneMove;
using Units = std::array<float, kUnits>;

// Calls visit(rows) with the rows of weights of each patch that touches the board.
template <Network::Layer kLayer, typename Visit>
void ForEachPatch(Size size, const std::vector<uint8_t>& codes, const Visit& visit) {
  for (int y = 3 - kLayer.side; y + 2 < size.height; ++y) {
    for (int x = 3 - kLayer.side; x + 2 < size.width; ++x) {
      std::array<int, kLayer.slots() + 1> rows;
      for (int slot = 0; slot < kLayer.slots(); ++slot) {
        const int cell = (y + slot / kLayer.side) * size.width + x + slot % kLayer.side;
        rows[slot] = kLayer.Row(codes[cell], slot);
      }
      rows.back() = kLayer.bias;
      visit(rows);
    }
  }
}

template <typename Visit>
void ForEachPatch(const Inputs& inputs, const Visit& visit) {
  ForEachPatch<Network::kCells>(inputs.size, inputs.cells, visit);
  ForEachPatch<Network::kHomes>(inputs.size, inputs.homes, visit);
}

void Add(const float* __restrict row, float* __restrict sums) {
  for (int unit = 0; unit < kUnits; ++unit) sums[unit] += row[unit];
}

// Returns the byte that stands for 0 in a hidden weight. A sum gets its zero from its bias.
int ZeroOf(int weight) { return weight < Network::kBiases ? 0 : Network::kZeroSum; }

void ReadHiddenWeights(const Network& network, std::span<float> weights) {
  for (int i = 0; i < kLinear; ++i) {
    weights[i] = kHiddenStep * static_cast<int8_t>(network.hidden[i] - ZeroOf(i));
  }
}

// Clamps each unit's most extreme weights, until no patch can take its sum out of a byte.
void LimitSums(const Network::Layer& layer, std::span<int> weights) {
  const auto for_each_row = [&](const auto& use) {
    for (int code = 0; code <= Network::kBlank; ++code) {
      for (int slot = 0; slot < layer.slots(); ++slot) use(slot, &weights[layer.Row(code, slot)]);
    }
  };
  for (const int sign : {-1, 1}) {
    std::vector<std::array<int, kUnits>> extremes(layer.slots());
    for_each_row([&](int slot, const int* row) {
      for (int unit = 0; unit < kUnits; ++unit)
        extremes[slot][unit] = std::max(extremes[slot][unit], sign * row[unit]);
    });
    std::array<int, kUnits> limits;
    for (int unit = 0; unit < kUnits; ++unit) {
      const int room = (sign < 0 ? Network::kZeroSum : UINT8_MAX - Network::kZeroSum) -
                       sign * weights[layer.bias + unit];
      const auto fits = [&](int limit) {
        int sum = 0;
        for (const auto& extreme : extremes) sum += std::min(extreme[unit], limit);
        return sum <= room;
      };
      for (limits[unit] = INT8_MAX; !fits(limits[unit]);) --limits[unit];
    }
    for_each_row([&](int /*slot*/, int* row) {
      for (int unit = 0; unit < kUnits; ++unit)
        row[unit] = sign * std::min(sign * row[unit], limits[unit]);
    });
  }
}

}  // namespace

Inputs::Inputs(const PaddedGrid& grid, const Position& position)
    : size{position.size.width + 4, position.size.height + 4},
      cells(size.cells(), Network::kWall),
      homes(cells) {
  PaddedBoard board(grid);
  board.Load(position);
  lengths.reserve(position.size.cells());
  for (int cell = 0; cell < position.size.cells(); ++cell) {
    const int index = grid.Index(cell);
    const TileOffset& tile = board[index];
    const int padded = (position.size.Row(cell) + 2) * size.width + position.size.Column(cell) + 2;
    cells[padded] = tile.first_row() / Network::kPerCode;
    homes[padded] = board.OfHome(index).first_row() / Network::kPerCode;
    if (index == board.blank()) continue;
    lengths.push_back(Network::Length(std::abs(tile.dx), std::abs(tile.dy)));
    excess += Network::Excess(std::abs(tile.dx), std::abs(tile.dy));
    if (tile.dy == 0) conflicts += board.Conflicts(index, tile, /*in_row=*/true);
    if (tile.dx == 0) conflicts += board.Conflicts(index, tile, /*in_row=*/false);
  }
  conflicts /= 2;
}

Model::Model(Random& random) {
  AddTerms(random);
  SumTerms();
}

Model::Model(const Network& network) {
  ReadHiddenWeights(network, base_);
  for (int i = 0; i < Network::kLinearWeights; ++i) {
    base_[kLinear + i] = static_cast<float>(network.linear[i]) / Network::kOneMove;
  }
  Random unused(0);
  AddTerms(unused);
  for (Parameter& parameter : parameters_) parameter.value = 0;
  SumTerms();
}

void Model::AddTerms(Random& random) {
  for (int unit = 0; unit < kUnits; ++unit) {
    AddLayerTerms(Network::kCells, unit, random);
    AddLayerTerms(Network::kHomes, unit, random);
  }
  AddLengthTerms();
  AddTerm(kLinear + Network::kConflict, {kPair}, 2.5F);
}

void Model::AddTerm(int weight, const Name& name, float start) {
  // A parameter that every patch uses many times must move slowly.
  constexpr float kExactRate = 0.5F, kSharedRate = 0.3F, kLinearRate = 2;
  const float rate_scale = name.kind == kExact  ? kExactRate
                           : name.kind <= kBias ? kSharedRate
                                                : kLinearRate;
  const auto [entry, fresh] = names_.emplace(name, parameters_.size());
  if (fresh) parameters_.push_back({start, rate_scale});
  terms_.push_back({weight, entry->second});
}

void Model::AddLayerTerms(const Network::Layer& layer, int unit, Random& random) {
  const auto noise = [&] { return static_cast<float>((random.Below(2001) - 1000.0) * 1e-5); };
  const Symmetry twin{.transpose = unit % 2 == 1};
  const int pair = layer.bias + unit / 2;
  const Size buckets{Network::kBuckets, Network::kBuckets};
  AddTerm(layer.bias + unit, {kBias, {pair}}, 0);
  for (int slot = 0; slot < layer.slots(); ++slot) {
    const int image = twin.Apply({layer.side, layer.side}, slot);
    if (layer.bias == Network::kHomes.bias) {
      AddTerm(layer.Row(Network::kBlank, slot) + unit, {kNoTile, {pair, image, 1}}, noise());
    }
    AddTerm(layer.Row(Network::kWall, slot) + unit, {kNoTile, {pair, image}}, noise());
    for (int code = 0; code < Network::kWall; ++code) {
      const int weight = layer.Row(code, slot) + unit;
      const int x = buckets.Column(twin.Apply(buckets, code)) - Network::kBuckets / 2;
      const int y = buckets.Row(twin.Apply(buckets, code)) - Network::kBuckets / 2;
      AddTerm(weight, {kExact, {pair, image, x, y}}, 0);
      AddTerm(weight, {kByColumns, {pair, image, x}}, noise());
      AddTerm(weight, {kByRows, {pair, image, y}}, noise());
      AddTerm(weight, {kBySigns, {pair, image, std::clamp(x, -1, 1), std::clamp(y, -1, 1)}},
              noise());
    }
  }
}

void Model::AddLengthTerms() {
  for (int x = 0; x <= Network::kLongest; ++x) {
    for (int y = 0; y <= Network::kLongest; ++y) {
      AddTerm(kLinear + Network::Length(x, y), {kLength, {std::min(x, y), std::max(x, y)}}, 0);
      for (const int steps : {x, y}) {
        for (int step = 1; step <= steps; ++step) {
          AddTerm(kLinear + Network::Length(x, y), {kStep, {step}},
                  static_cast<float>(1 + 0.2 * step));
        }
      }
    }
  }
  AddTerm(kLinear + Network::kSlope, {kStep, {Network::kLongest}}, 0);
}

void Model::SumTerms() {
  weights_ = base_;
  for (const Term& term : terms_) weights_[term.weight] += parameters_[term.parameter].value;
}

float Model::Estimate(const Inputs& inputs, Sums& sums) const {
  sums.clear();
  Units activity{};
  ForEachPatch(inputs, [&](const auto& rows) {
    Units patch;
    for (int unit = 0; unit < kUnits; ++unit) {
      float sum = 0;
#pragma GCC unroll 10
      for (const size_t row : rows) sum += weights_[row + unit];
      patch[unit] = sum;
      activity[unit] += (sum + std::abs(sum)) / 2;
    }
    sums.insert(sums.end(), patch.begin(), patch.end());
  });
  float estimate = 0;
  for (int i = 0; i < kUnits / 2; ++i) estimate += activity[i] - activity[kUnits / 2 + i];
  for (const int length : inputs.lengths) estimate += weights_[kLinear + length];
  return estimate + inputs.excess * weights_[kLinear + Network::kSlope] +
         inputs.conflicts * weights_[kLinear + Network::kConflict];
}

void Model::Backpropagate(const Inputs& inputs, const Sums& sums, float error) {
  const float* patch = sums.data();
  ForEachPatch(inputs, [&](const auto& rows) {
    Units gradient;
    for (int unit = 0; unit < kUnits / 2; ++unit) {
      gradient[unit] = error * static_cast<float>(patch[unit] > 0);
      gradient[kUnits / 2 + unit] = -error * static_cast<float>(patch[kUnits / 2 + unit] > 0);
    }
#pragma GCC unroll 10
    for (const int row : rows) Add(gradient.data(), &gradients_[row]);
    patch += kUnits;
  });
  for (const int length : inputs.lengths) gradients_[kLinear + length] += error;
  gradients_[kLinear + Network::kSlope] += error * inputs.excess;
  gradients_[kLinear + Network::kConflict] += error * inputs.conflicts;
}

void Model::Learn(float rate) {
  constexpr float kBeta1 = 0.9F, kBeta2 = 0.995F;
  for (const Term& term : terms_) parameters_[term.parameter].gradient += gradients_[term.weight];
  std::ranges::fill(gradients_, 0);
  ++steps_;
  const float step =
      rate * std::sqrt(1 - std::pow(kBeta2, steps_)) / (1 - std::pow(kBeta1, steps_));
  for (Parameter& parameter : parameters_) {
    // The tiny term keeps unused parameters out of the subnormal numbers, which are slow.
    const float gradient = std::exchange(parameter.gradient, 0) + 1e-12F;
    parameter.mean = kBeta1 * parameter.mean + (1 - kBeta1) * gradient;
    parameter.square = kBeta2 * parameter.square + (1 - kBeta2) * gradient * gradient;
    parameter.value -=
        step * parameter.rate_scale * parameter.mean / (std::sqrt(parameter.square) + 1);
  }
  SumTerms();
}

void Model::RoundHiddenWeights() { ReadHiddenWeights(Rounded(), weights_); }

Network Model::Rounded() const {
  Network network;
  std::vector<int> steps(kLinear);
  for (int i = 0; i < kLinear; ++i)
    steps[i] = static_cast<int>(std::rint(weights_[i] / kHiddenStep));
  LimitSums(Network::kCells, steps);
  LimitSums(Network::kHomes, steps);
  for (int i = 0; i < kLinear; ++i) network.hidden[i] = steps[i] + ZeroOf(i);
  for (int i = 0; i < Network::kLinearWeights; ++i) {
    network.linear[i] = static_cast<int16_t>(std::rint(weights_[kLinear + i] * Network::kOneMove));
  }
  return network;
}

}  // namespace puzzle::anytime
