// Breadth-first search, one layer of boards at a time, from a start and optionally from the goal.
// The bfs and bidirectional engines solve with it, and the daemon lists boards by distance.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engines/flood/chunked_vector.h"
#include "engines/flood/packed.h"
#include "engines/flood/sharded_map.h"
#include "engines/puzzle/position.h"

namespace puzzle::flood {

enum class Side : uint8_t { kStart, kGoal };

// Any call throws std::bad_alloc when the host refuses memory. Not thread-safe. Keeps its reference
// to the start.
template <typename Packing>
class Flood {
 public:
  // With `seek_goal`, the start must not be solved, and the goal's side exists too.
  Flood(Host host, const Position& start, bool seek_goal)
      : host_(host), start_(start), legal_moves_(start.size.cells()) {
    for (int cell = 0; cell < start.size.cells(); ++cell) {
      legal_moves_[cell] = start.size.LegalMoves(cell);
    }
    Seed(Side::kStart, start);
    if (seek_goal) Seed(Side::kGoal, SolvedPosition(start.size, start.blank_home));
  }
  Flood(const Flood&) = delete;

  // Replaces a side's last layer with the next. False, after which no side may grow, if the sides
  // have met or the host said to stop.
  bool Grow(Side side) {
    ChunkedVector<Node> next(host_);
    for (const auto& chunk : layer(side).chunks()) {
      for (size_t i = 0; i < chunk.size(); i += kBatch) {
        const auto parents = std::span(chunk).subspan(i, std::min(kBatch, chunk.size() - i));
        if (!Expand(side, parents, next)) return false;
      }
    }
    layer(side) = std::move(next);
    seen_ += layer(side).size();
    ++depth_;
    return true;
  }

  // The layers grown on both sides together. Until the sides meet, every solution is longer.
  int depth() const { return depth_; }
  uint64_t boards_seen() const { return seen_; }
  uint64_t layer_size(Side side) const { return layers_[static_cast<int>(side)].size(); }

  // A shortest solution, once the sides have met.
  const std::optional<Moves>& solution() const { return solution_; }

  // A shortest way from the start to a board of its last layer, whose order is the same in each
  // run.
  Moves PathToLayer(uint64_t index) {
    const Node& node = layer(Side::kStart)[index];
    return Reversed(PathToSeed(node.key, node.blank));
  }

 private:
  using Key = typename Packing::Key;

  // Boards are expanded this many at a time, which gives their prefetches time to arrive. Even on
  // the largest board, that is few enough to go between two polls.
  static constexpr size_t kBatch = 64;

  // How a board was first reached.
  struct Mark {
    Side side : 1;
    bool is_seed : 1;
    Move move : 2;
  };

  struct Node {
    Key key;
    uint16_t blank;
    MoveSet onward;  // The legal moves that do not step back.
    Mark mark;
  };

  ChunkedVector<Node>& layer(Side side) { return layers_[static_cast<int>(side)]; }

  void Seed(Side side, const Position& position) {
    const uint16_t blank = position.FindBlank();
    const Node seed{packing_.Pack(position), blank, legal_moves_[blank],
                    Mark{side, true, Move::kUp}};
    visited_.Insert(seed.key, seed.mark);
    layer(side).ChunkWithRoom(1).push_back(seed);
  }

  bool Expand(Side side, std::span<const Node> parents, ChunkedVector<Node>& next) {
    std::array<Node, kBatch * kMoves.size()> children;
    size_t count = 0;
    for (const Move move : kMoves) {
      // The parents that can make this move are picked without a branch, which is hard to predict.
      std::array<const Node*, kBatch> able;
      size_t able_count = 0;
      for (const Node& parent : parents) {
        able[able_count] = &parent;
        able_count += parent.onward >> static_cast<int>(move) & 1;
      }
      const Mark mark{side, false, move};
      const int step = start_.size.Step(move);
      for (const Node* parent : std::span(able).first(able_count)) {
        const uint16_t from = parent->blank + step;
        const Key key = packing_.Slide(parent->key, parent->blank, from);
        visited_.Prefetch(key);
        const MoveSet onward = legal_moves_[from] & ~Bit(Opposite(move));
        children[count++] = {key, from, onward, mark};
      }
    }
    auto& out = next.ChunkWithRoom(count);
    for (const Node& child : std::span(children).first(count)) {
      const Mark* earlier = visited_.Insert(child.key, child.mark);
      if (earlier == nullptr) {
        out.push_back(child);
      } else if (earlier->side != side) {
        Meet(child);
        break;
      }
    }
    return host_.Poll(count) && !solution_;
  }

  // The sides were apart at their full depths, so the first meeting is on a shortest solution.
  void Meet(const Node& child) {
    const Move back = Opposite(child.mark.move);
    const int blank = child.blank + start_.size.Step(back);
    Moves to_start = PathToSeed(packing_.Slide(child.key, child.blank, blank), blank);
    to_start.insert(to_start.begin(), back);
    Moves to_goal = PathToSeed(child.key, child.blank);
    if (child.mark.side == Side::kGoal) std::swap(to_start, to_goal);
    solution_ = Reversed(std::move(to_start));
    solution_->insert(solution_->end(), to_goal.begin(), to_goal.end());
  }

  // The moves from a visited board to the seed of its side.
  Moves PathToSeed(Key key, int blank) {
    Moves moves;
    for (Mark mark = visited_.At(key); !mark.is_seed; mark = visited_.At(key)) {
      const int from = blank + start_.size.Step(moves.emplace_back(Opposite(mark.move)));
      key = packing_.Slide(key, std::exchange(blank, from), from);
    }
    return moves;
  }

  Host host_;
  const Position& start_;
  std::vector<MoveSet> legal_moves_;  // By cell.
  Packing packing_{start_, host_};
  ShardedMap<Key, Mark> visited_{host_};
  std::array<ChunkedVector<Node>, 2> layers_{ChunkedVector<Node>(host_),
                                             ChunkedVector<Node>(host_)};
  int depth_ = 0;
  uint64_t seen_ = 1;
  std::optional<Moves> solution_;
};

// Calls `use` with a Flood in the tightest packing for the start's size.
template <typename Use>
void WithFlood(Host host, const Position& start, bool seek_goal, const Use& use) {
  using Small = DensePacking<uint64_t, 4>;
  using Medium = DensePacking<absl::uint128, 5>;
  if (start.size.cells() <= Small::kMaxCells) {
    Flood<Small> flood(host, start, seek_goal);
    use(flood);
  } else if (start.size.cells() <= Medium::kMaxCells) {
    Flood<Medium> flood(host, start, seek_goal);
    use(flood);
  } else {
    Flood<SparsePacking> flood(host, start, seek_goal);
    use(flood);
  }
}

// Floods until the sides meet or the host says to stop, and reports the bounds and the solution to
// it. `choose(flood)` names the side to grow next.
template <typename Choose>
void SolveByFlooding(Host host, const Position& start, const Choose& choose) {
  WithFlood(host, start, true, [&](auto& flood) {
    while (flood.Grow(choose(flood))) host.ReportLowerBound(flood.depth() + 1);
    if (flood.solution()) host.ReportSolution(*flood.solution());
  });
}

// Enough to finish a search of a few moves.
inline uint64_t MinMemory(const puzzle_problem* /*problem*/) { return 256 << 10; }

// A guess at the shortest length from a table-free lower bound. It errs high, because a flood that
// was chosen by mistake eats the memory budget.
inline double LikelyLength(int lower_bound) { return 1.5 * lower_bound + 12; }

// Roughly the seconds that a flood takes to reach `depth` from one side of a board of `size`.
inline double FloodSeconds(Size size, double depth) {
  constexpr double kSecondsPerBoard = 1e-7;
  constexpr double kSetUpSeconds = 5e-6;
  const double branching = 1 + 2 * (1 - 1.0 / size.width - 1.0 / size.height + 1.0 / size.cells());
  const double boards = std::min(std::pow(branching, depth), std::tgamma(size.cells() + 1) / 2);
  return kSetUpSeconds + kSecondsPerBoard * (boards + depth);
}

}  // namespace puzzle::flood
