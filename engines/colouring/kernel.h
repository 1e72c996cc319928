// What the search, the walks and the table builder do to many nodes at once. It is vector code for
// the instruction set that is found at run time, with one node in each lane.
#pragma once

#include "engines/colouring/ranking.h"

namespace puzzle::colouring {

// Nodes of one side, stored as a column for each of their words. It does not own them.
struct Batch {
  // The planes follow these, and then any words that the caller wants passed on to children.
  enum Word { kPlace, kBack, kTag, kFirstPlane };
  // A column needs room for this many nodes past its last.
  static constexpr int kPadding = 16;

  uint32_t* column(int word) const { return data + static_cast<ptrdiff_t>(word * stride); }

  Node Get(int index, int planes) const {
    Node node{column(kPlace)[index], column(kBack)[index]};
    for (int p = 0; p < planes; ++p) node.planes[p] = column(kFirstPlane + p)[index];
    return node;
  }

  void Set(int index, int planes, const Node& node) const {
    column(kPlace)[index] = node.place;
    column(kBack)[index] = node.back;
    for (int p = 0; p < planes; ++p) column(kFirstPlane + p)[index] = node.planes[p];
  }

  uint32_t* data;
  int stride;
  int words;
  int count = 0;
};

// Makes `children` the neighbours of `parents`, as Follow does, but for those that they came from.
void Expand(const Graph& graph, int side, const Batch& parents, Batch& children);

// Writes each node's entry, and starts to fetch it from `table`.
void Locate(const Graph& graph, const View& view, int side, const Batch& nodes,
            const uint32_t* table, uint32_t* entries);

// Makes the tags of `nodes` the numbers of the bits that are set in `words`, counted from `first`.
// It stops after the word with which it has `most`, and returns how many of `count` words it read.
int ListBits(const uint32_t* words, int count, uint32_t first, int most, Batch& nodes);

// The reverse of Locate, for nodes of the ranking's own graph. Their tags are their
// entries.
void Unrank(const Graph& graph, const Ranking& ranking, int side, const Batch& nodes);

// A node's slack in a view is half of the steps that it has left beyond its distance there. The
// slacks are bytes, in the words that follow the planes. Given the slacks of their parents and
// their `entries`, this updates those in one view, and drops the nodes that have run out.
void Prune(int planes, int view_index, int steps_left, const uint32_t* table,
           const uint32_t* entries, Batch& nodes);

// Keeps those of the `count` values whose entry in `table` is `bit`, and returns their number.
int Select(const uint32_t* table, bool bit, const uint32_t* entries, int count, uint32_t* values);

}  // namespace puzzle::colouring
