// How a beam scores the children of a board, from what each move changes.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engines/anytime/field.h"
#include "engines/anytime/network.h"

namespace puzzle {

// The last 64 moves, two bits each, the newest lowest.
using Path = unsigned __int128;

// The move that was made `age` moves before the newest.
inline Move MoveAt(Path path, int age) {
  return static_cast<Move>(static_cast<int>(path >> 2 * age) & 3);
}

// 32 older moves, which many nodes share.
struct Link {
  const Link* before;  // Null at the start.
  uint64_t moves;      // Packed as a Path is.
};

// A board in a beam. Its tiles are not stored: a Field walks to it along its path.
struct Node {
  Path path;
  const Link* link;  // The newest that the beam has made for it.
  uint64_t hash;
  int32_t score;     // Lower is better. Only differences mean anything.
  int32_t distance;  // Manhattan.
  int32_t progress;  // For the ranking's own use.
  uint32_t exits;    // The moves to try, a bit each.
};

// Scores a board by a cost for each tile's offset, plus what a subclass adds. Const access is
// thread-safe.
class Ranking {
 public:
  virtual ~Ranking() = default;

  const Layout& layout() const { return layout_; }

  // The node of `position`, which must have this ranking's size.
  virtual Node Root(const Position& position) const;

  // Writes the children of `parent`, which `field` holds, and returns their end. At most four.
  Node* Expand(const Node& parent, const Field& field, Node* children) const;

 protected:
  // Both sides must be at least 2. `cost` takes an offset's columns and rows, without signs.
  Ranking(Size size, const std::function<int(int, int)>& cost);

  // Adds the rest of what each move changes to its child's score, and sets its progress.
  virtual void Score(const Node& parent, const Field& field, std::span<Node> children) const = 0;

 private:
  struct Spot {
    uint64_t as_home, as_place;  // A board's hash sums their products over its tiles.
    uint32_t exits;
  };

  int Cost(const Occupant& tile) const { return costs_[tile.offset + layout_.max_offset()]; }

  Layout layout_;
  std::vector<int> costs_;  // By offset.
  std::vector<Spot> spots_;
};

// Scores a board by the network's estimate of the moves that it needs.
class NetworkRanking : public Ranking {
 public:
  // `network` must outlive it. Each tile also costs `convexity` times its offset's square.
  explicit NetworkRanking(Size size, const Network& network = kTrainedNetwork, int convexity = 0);

 protected:
  void Score(const Node& parent, const Field& field, std::span<Node> children) const override;

 private:
  const Network& network_;
};

}  // namespace puzzle
