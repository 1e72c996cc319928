// Beam search: breadth-first, keeping only the best boards of each depth.
//
// No board is copied. A level lists its nodes in the order of the tree, so one Field visits them
// all by undoing and making a few moves between neighbours. A node holds only its last moves, and
// shares older ones with its relatives. So a step costs the same on any board and at any depth.
#pragma once

#include <atomic>
#include <climits>
#include <cstdint>
#include <span>
#include <vector>

#include "engines/anytime/ranking.h"
#include "engines/api/memory.h"
#include "engines/puzzle/pages.h"

namespace puzzle {

// Not thread-safe. With one thread it is deterministic, and may run inside a task of the host.
class Beam {
 public:
  // `threads` is 1 or the host's. `ranking` must outlive it. Settles for less than `max_width` if
  // the host's memory is short, and throws std::bad_alloc if it has none.
  Beam(Host host, const Ranking& ranking, int max_width, int threads);

  int max_width() const { return max_width_; }

  // Makes `position` the only node.
  void Start(const Position& position);

  // Replaces the level with the children of about its best `width` nodes, less those seen lately
  // and those that cannot be solved in under `bound` moves from the start. False if that leaves
  // none or the host said stop: then the level stays, and only Start can go on.
  // Throws std::bad_alloc.
  bool Step(int width, int bound = INT_MAX);

  int depth() const { return depth_; }
  std::span<const Node> level() const { return {level_, count_}; }
  // A solved node if the level has one, else the one with the least score.
  const Node& best() const { return best_; }
  // For a node of the level.
  Moves MovesTo(const Node& node) const;
  // Whether any node has been dropped for want of width since the start.
  bool narrowed() const { return narrowed_; }

 private:
  // A field, and the place in the tree where it stands.
  struct Walker {
    Field field;
    Path path = 0;
    const Link* link = nullptr;
    int depth = 0;
  };
  struct Worker {
    Worker(Host host, const Layout& layout, size_t children)
        : walker{Field(layout)}, children(children), link_memory(host) {}

    Walker walker;
    std::vector<Node> children;
    Pile<Link> links;
    Reservation link_memory;
    Node best{};
    uint64_t unpolled = 0;
  };
  // Which nodes of the level get children.
  struct Cut {
    int below = INT_MAX;  // All scores below this,
    int edge = INT_MAX;   // and of the rest below this,
    int share = 0;        // so many in 65536.
  };
  // Leaves its elements unset, so that memory is touched only as a level grows into it.
  template <typename T>
  struct Block {
    explicit Block(size_t count) : size(count), data(PageAllocator<T>().allocate(count)) {}
    Block(const Block&) = delete;
    ~Block() { PageAllocator<T>().deallocate(data, size); }

    size_t size;
    T* data;
  };

  Cut ChooseCut(int width) const;
  void Undo(Field& field, Path path, int count) const;
  void Redo(Field& field, Path path, int count) const;
  void Cross(Field& field, const Link* from, int from_links, const Link* to, int to_links) const;
  void Walk(Walker& walker, const Node& node) const;
  static void Archive(std::span<Node> children, Worker& worker);
  void ExpandChunk(size_t chunk, const Cut& cut, int bound, Worker& worker);
  void Keep(std::span<Node> children, int bound, Worker& worker);

  const Host host_;
  const Ranking& ranking_;
  Reservation reservation_;
  const int max_width_;
  const size_t capacity_;  // Of a level.
  Block<Node> nodes_;
  Block<uint32_t> seen_;  // By the high bits of a hash: more of its bits.
  Node* level_;
  Node* next_;
  size_t count_ = 0;
  std::atomic<size_t> next_count_ = 0;
  std::atomic<bool> stopped_ = false;
  std::vector<Worker> workers_;
  Node best_{};
  int depth_ = 0;
  uint64_t starts_ = 0;
  bool narrowed_ = false;
};

}  // namespace puzzle
