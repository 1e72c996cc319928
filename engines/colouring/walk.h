// Follows a table of one bit for each node down to the goal, which gives a node's whole distance.
#pragma once

#include <absl/container/inlined_vector.h>

#include "engines/colouring/kernel.h"

namespace puzzle::colouring {

// A view with the table that the host has given for it.
struct Heuristic {
  const View* view;
  const uint32_t* table;
};

// Each step reads what the last one began to fetch, so several walks can wait for memory together.
// It is not thread-safe. The graph, the view and the table must outlive it.
class Walk {
 public:
  // Starts at the board `cells`, which must be able to reach the goal. In slides, it starts on
  // whichever of the board's two lines is nearer.
  Walk(const Graph& graph, Heuristic heuristic, const ColourMap& cells);

  // Moves to a nearer node. Returns false if there is none, so that this is the goal.
  bool Step();

  // The rest describe a walk that has reached the goal.
  // The distance of the board's node on `side`, which must have one.
  int Distance(int side) const { return steps() + (steps() + side) % 2; }
  // The way there. The table must be exact.
  Moves Solution() const;

 private:
  static constexpr int kStride = kMaxPlaces;  // That is a whole number of vectors.
  static constexpr int kWords = Batch::kFirstPlane + kMaxPlanes;

  int steps() const { return static_cast<int>(places_.size()) - 1; }
  Batch Children() { return {child_words_.data(), kStride, kWords, child_count_}; }
  int Bit(uint32_t entry) const { return heuristic_.table[entry / 32] >> entry % 32 & 1; }
  int Residue(const Node& node, int side);
  void Fetch();

  const Graph* graph_;
  Heuristic heuristic_;
  int blank_;
  int residue_ = -1;  // The distance that is left, modulo 4.
  Node node_;
  absl::InlinedVector<uint8_t, 128> places_;
  alignas(64) std::array<uint32_t, size_t{kWords} * kStride> child_words_{};
  std::array<uint32_t, kStride> entries_{};
  int child_count_ = 0;
};

}  // namespace puzzle::colouring
