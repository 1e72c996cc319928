// The inner loop of the search with tables: depth-first in batches, one node to a vector lane.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "engines/idastar/limit.h"
#include "engines/idastar/view.h"
#include "engines/patterns/automaton.h"

namespace puzzle {

inline constexpr int kMaxViews = 4;

// A node is a list of words. It holds no board: the views' states say where every tile is.
struct Node {
  // Its automaton state, without the moves that have been tried.
  static constexpr int kAutomaton = 0;
  // Two words, low then high: its depth, and above that the first kPathMoves moves since some
  // origin. The rest of a path is found again from there, which costs less than carrying it.
  static constexpr int kPath = 1;
  static constexpr int kDepthBits = 10;
  static constexpr int kPathMoves = (64 - kDepthBits) / 2;
  // The words of each ViewState that are in use.
  static constexpr int kViews = 3;
  static constexpr int kMaxWords = kViews + kMaxViews * (1 + kMaxPatterns);

  std::array<uint32_t, kMaxWords> words{};
};

// Nodes as columns of words, and room to work on them. Large, and not initialised but for `size`.
struct NodeStack {
  static constexpr int kMaxDepth = 500;  // No board with tables needs as many moves.
  static constexpr int kBatch = 256;
  // Above this many nodes, batches shrink to one node, which adds at most one for each depth.
  static constexpr int kCrowded = 4096;
  // Vectors overrun the end of a column. This much also spreads columns over the cache's sets.
  static constexpr int kPadding = 48;

  int size = 0;
  alignas(64) uint32_t columns[Node::kMaxWords][kCrowded + 512 + kPadding];
  alignas(64) uint32_t batch[Node::kMaxWords][kBatch + kPadding];
  alignas(64) uint32_t table_words[kBatch + kPadding];  // What each node of the batch reads,
  alignas(64) uint32_t readings[kBatch + kPadding];     // and how to read it.
};

// A view, in the form that the kernel reads.
struct KernelView {
  KernelView() = default;
  // Its state starts at word `first_word` of a node.
  KernelView(const View& view, int first_word);

  struct Pattern {
    uint32_t field_tops;  // The top bit of each field that holds a tile.
    uint32_t first_bit;
    uint32_t shape;  // A byte each for its tiles and its residue's shift, then its row_bits.
  };

  const uint32_t* table;
  const uint32_t* cohorts;
  int first_word;
  uint32_t steps;  // A byte for each move: what it adds to the mirrored blank's cell, modulo 32.
  int pattern_count;
  std::array<Pattern, kMaxPatterns> patterns;
};

struct KernelTask {
  Size size;
  Automaton automaton;
  std::span<const KernelView> views;  // 1 to kMaxViews. A node must be within the limit in each.
  Limit limit;                        // Its longest must not pass NodeStack::kMaxDepth.
  int origin = 0;                     // The depth from which nodes keep their moves.

  int node_words() const { return views.back().first_word + 1 + views.back().pattern_count; }
};

struct KernelResult {
  uint64_t nodes = 0;  // Generated.
  // The path words of the shallowest goal that the last round reached.
  std::optional<uint64_t> goal;
};

// Runs until the stack is empty, a goal is reached or `rounds` are done. A round tries one move of
// each node in a batch off the top. It puts back those with moves left, and above them the children
// that are within the limit and have a move. Every instruction set gives the same result.
KernelResult Expand(const KernelTask& task, NodeStack& stack, int rounds);

}  // namespace puzzle
