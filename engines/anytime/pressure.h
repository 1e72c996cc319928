// The part of the tiles' pull that no loop of the blank can gain from.
//
// Each tile pulls towards its home, and the blank pays for moving along that pull, since the tile
// then moves against it. The pull is the sum of two fields. One is the gradient of a potential, the
// pressure, which adds up to nothing round any loop. It only makes some cells look cheap to reach
// and dear to leave: at an edge all tiles pull inward, and so do those round a spot that the blank
// has sorted. A beam that subtracts it is left with the other field, where the real gains are.
#pragma once

#include "engines/api/memory.h"
#include "engines/puzzle/grid.h"

namespace puzzle::anytime {

// Solves Poisson's equation on a rectangle with closed edges, by a discrete cosine transform. Both
// sides must be at least 2. It is not thread-safe.
class PressureField {
 public:
  PressureField(Host host, Size size);

  // Sets a cell's pull to the right and downward.
  void SetPull(int cell, float across, float down) {
    pulls_across_.values[cell] = across;
    pulls_down_.values[cell] = down;
  }

  // Returns each cell's pressure, which falls along the pull. The result lasts until the next call.
  std::span<const float> Solve();

 private:
  struct Matrix {
    Matrix(Host host, int rows, int columns)
        : rows(rows), columns(columns), values(rows * columns, host) {}

    float& operator[](int row, int column) { return values[row * columns + column]; }
    void SetToProduct(const Matrix& left, const Matrix& right);

    int rows, columns;
    BudgetVector<float> values;
  };

  // The cosine waves along one axis, from the longest.
  struct Waves {
    Waves(Host host, int length);

    Matrix by_wave, by_place;     // Each is the other's transpose.
    BudgetVector<float> bending;  // Each wave's eigenvalue of the negated second difference.
  };

  void SumOutflow();

  Waves across_, down_;
  Matrix pulls_across_, pulls_down_, outflow_, half_transformed_, spectrum_, pressure_;
};

}  // namespace puzzle::anytime
