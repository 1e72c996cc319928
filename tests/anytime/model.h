// The network of engines/anytime/network.h in floating point, with what it takes to fit it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "engines/anytime/field.h"
#include "engines/anytime/network.h"
#include "engines/puzzle/random.h"

namespace puzzle {

// What the network sees of one position.
struct Inputs {
  Inputs(const Layout& layout, const Position& position);

  Size size;                      // Of `cells` and `homes`: the board and two rings of walls.
  std::vector<uint8_t> cells;     // Codes, by where tiles stand,
  std::vector<uint8_t> homes;     // and by where they belong.
  std::vector<uint16_t> lengths;  // Each tile's weight, from Network::kLengths on.
  int excess = 0;
  int reversals = 0;
};

// Not thread-safe.
class Model {
 public:
  // The hidden units' sums, window after window.
  using Sums = std::vector<float>;

  // Starts near the sum of a convex function of each offset.
  explicit Model(Random& random);

  // Holds the weights of `network`, and cannot learn.
  explicit Model(const Network& network);

  // In moves, up to a constant for each size of board.
  float Estimate(const Inputs& inputs, Sums& sums) const;

  // Notes that an estimate, which left `sums`, was too high by `error`.
  void Blame(const Inputs& inputs, const Sums& sums, float error);

  // One step of Adam against all the blame since the last.
  void Learn(float rate);

  Network Rounded() const;

 private:
  // A weight is a sum of parameters, which it shares with its transposed twin and with similar
  // weights. That lets it learn from their examples too.
  enum Kind : uint8_t {
    kExact,
    kByColumns,
    kByRows,
    kBySigns,
    kNoTile,
    kBias,
    kLength,
    kStep,
    kPair
  };
  struct Name {
    Kind kind;
    std::array<int, 4> numbers;

    friend auto operator<=>(const Name&, const Name&) = default;
  };
  struct Parameter {
    float value = 0, pace = 1, gradient = 0, mean = 0, square = 0;
  };
  struct Share {
    int weight, parameter;
  };

  void AddShare(int weight, const Name& name, float start);
  void AddWindowShares(const Network::View& view, int unit, Random& random);
  void AddLengthShares();
  void SumShares();

  std::map<Name, int> names_;
  std::vector<Parameter> parameters_;
  std::vector<Share> shares_;
  std::vector<float> weights_, gradients_;
  int steps_ = 0;
};

}  // namespace puzzle
