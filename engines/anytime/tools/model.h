// The network of engines/anytime/network.h in floating point, with its training steps.
#pragma once

#include <map>

#include "engines/anytime/padded_board.h"
#include "engines/puzzle/random.h"

namespace puzzle::anytime {

// Holds what the network sees of one position.
struct Inputs {
  Inputs(const PaddedGrid& grid, const Position& position);

  Size size;                          // `cells` and `homes` cover the board and two rings of walls.
  std::vector<uint8_t> cells, homes;  // These hold codes, by where tiles stand and belong.
  std::vector<uint16_t> lengths;      // These index each tile's linear weight.
  int excess = 0, conflicts = 0;
};

// It is not thread-safe.
class Model {
 public:
  using Sums = std::vector<float>;  // It holds the hidden units' sums, patch after patch.

  // Starts near the sum of a convex function of each offset.
  explicit Model(Random& random);

  // Starts with the weights of `network`.
  explicit Model(const Network& network);

  // Returns the moves needed, up to a constant for each size of board.
  float Estimate(const Inputs& inputs, Sums& sums) const;

  // Accumulates the gradient for an estimate that left `sums` and was too high by `error`.
  void Backpropagate(const Inputs& inputs, const Sums& sums, float error);

  // Takes one step of the Adam optimiser, and clears the gradient.
  void Learn(float rate);

  // Gives the hidden weights the values that the network will have, until the next step. The
  // parameters then learn to make up for the rounding and the limits.
  void RoundHiddenWeights();

  Network Rounded() const;

 private:
  // A weight is a sum of parameters, which it shares with its transposed twin and with similar
  // weights. That lets it learn from their examples too.
  enum Kind { kExact, kByColumns, kByRows, kBySigns, kNoTile, kBias, kLength, kStep, kPair };
  struct Name {
    Kind kind;
    std::array<int, 4> numbers;

    friend auto operator<=>(const Name&, const Name&) = default;
  };
  struct Parameter {
    float value = 0, rate_scale = 1, gradient = 0, mean = 0, square = 0;
  };
  struct Term {
    int weight, parameter;
  };

  void AddTerm(int weight, const Name& name, float start);
  void AddTerms(Random& random);
  void AddLayerTerms(const Network::Layer& layer, int unit, Random& random);
  void AddLengthTerms();
  void SumTerms();

  std::map<Name, int> names_;
  std::vector<Parameter> parameters_;
  std::vector<Term> terms_;
  // The network's hidden weights come first, and its linear ones follow.
  using Weights = std::array<float, Network::kHiddenWeights + Network::kLinearWeights>;
  alignas(64) Weights weights_{}, gradients_{};
  Weights base_{};  // The parameters are added to these.
  int steps_ = 0;
};

}  // namespace puzzle::anytime
