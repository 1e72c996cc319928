// The boards at each distance from a start, and from the goal: breadth-first, a layer at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engines/puzzle/packed.h"
#include "engines/puzzle/pages.h"
#include "engines/puzzle/position.h"
#include "engines/puzzle/sharded_map.h"

namespace puzzle {

enum class Side : uint8_t { kStart, kGoal };

// Host offers `bool Poll(nodes)`, `bool Reserve(bytes)` and `void Release(bytes)`. Any call throws
// std::bad_alloc when the host refuses memory. Not thread-safe. Keeps its reference to the start.
template <typename Packing, typename Host>
class Flood {
 public:
  // With `seek_goal`, the start must not be solved, and the goal's side exists too.
  Flood(Host host, const Position& start, bool seek_goal)
      : host_(host), start_(start), exits_(start.size.cells()) {
    for (int cell = 0; cell < start.size.cells(); ++cell) {
      for (const Move move : kMoves) {
        exits_[cell] |= (start.size.Neighbor(cell, move) >= 0) << static_cast<int>(move);
      }
    }
    Seed(Side::kStart, start);
    if (seek_goal) Seed(Side::kGoal, SolvedPosition(start.size, start.blank_home));
  }
  Flood(const Flood&) = delete;
  ~Flood() { host_.Release(reserved_); }

  // Replaces a side's last layer with the next. False, after which no side may grow, if the sides
  // have met or the host said to stop.
  bool Grow(Side side) {
    Pile<Node> next;
    // Between polls: enough for the prefetches to land, and few enough for boards of 40 KB.
    constexpr size_t kBatch = 64;
    for (const auto& chunk : layer(side).chunks()) {
      for (size_t i = 0; i < chunk.size(); i += kBatch) {
        const auto parents = std::span(chunk).subspan(i, std::min(kBatch, chunk.size() - i));
        if (!Expand<kBatch>(side, parents, next)) return false;
      }
    }
    charge_(-static_cast<int64_t>(layer(side).bytes()));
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
    return Reversed(WayHome(node.key, node.blank));
  }

 private:
  using Key = typename Packing::Key;

  // How a board was first reached.
  struct Mark {
    Side side : 1;
    bool is_seed : 1;
    Move move : 2;
  };

  struct Node {
    Key key;
    uint16_t blank;
    uint8_t onward;  // A bit for each legal move that does not step back.
    Mark mark;
  };

  Pile<Node>& layer(Side side) { return layers_[static_cast<int>(side)]; }

  void Seed(Side side, const Position& position) {
    const uint16_t blank = position.FindBlank();
    const Node seed{packing_.Pack(position), blank, exits_[blank], Mark{side, true, Move::kUp}};
    visited_.Insert(seed.key, seed.mark);
    layer(side).Room(1, charge_).push_back(seed);
  }

  template <size_t kBatch>
  bool Expand(Side side, std::span<const Node> parents, Pile<Node>& next) {
    std::array<Node, kBatch * kMoves.size()> children;
    size_t count = 0;
    for (const Move move : kMoves) {
      // Picks the parents that can make this move with no branch, which would often be
      // mispredicted.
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
        const uint8_t onward = exits_[from] & ~(1 << static_cast<int>(Opposite(move)));
        children[count++] = {key, from, onward, mark};
      }
    }
    auto& out = next.Room(count, charge_);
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
    Moves to_start = WayHome(packing_.Slide(child.key, child.blank, blank), blank);
    to_start.insert(to_start.begin(), back);
    Moves to_goal = WayHome(child.key, child.blank);
    if (child.mark.side == Side::kGoal) std::swap(to_start, to_goal);
    solution_ = Reversed(std::move(to_start));
    solution_->insert(solution_->end(), to_goal.begin(), to_goal.end());
  }

  // The moves from a visited board to the seed of its side.
  Moves WayHome(Key key, int blank) {
    Moves moves;
    for (Mark mark = visited_.At(key); !mark.is_seed; mark = visited_.At(key)) {
      const int from = blank + start_.size.Step(moves.emplace_back(Opposite(mark.move)));
      key = packing_.Slide(key, std::exchange(blank, from), from);
    }
    return moves;
  }

  // Counts bytes against a reservation that grows ahead of them, to spare calls to the host.
  void Account(int64_t bytes) {
    if (used_ + bytes > reserved_) {
      const int64_t more = used_ + bytes - reserved_ + (32 << 10);
      if (!host_.Reserve(more)) throw std::bad_alloc();
      reserved_ += more;
    }
    used_ += bytes;
  }

  Host host_;
  const Position& start_;
  std::vector<uint8_t> exits_;  // For each cell, a bit for each legal move.
  int64_t used_ = 0;
  int64_t reserved_ = 0;
  const Charge charge_ = [this](int64_t bytes) { Account(bytes); };
  Packing packing_{start_, charge_};
  ShardedMap<Key, Mark> visited_{charge_};
  std::array<Pile<Node>, 2> layers_;
  int depth_ = 0;
  uint64_t seen_ = 1;
  std::optional<Moves> solution_;
};

// Calls `use` with a Flood in the tightest packing for the start's size.
template <typename Host, typename Use>
void WithFlood(Host host, const Position& start, bool seek_goal, const Use& use) {
  using Small = DensePacking<uint64_t, 4>;
  using Medium = DensePacking<absl::uint128, 5>;
  if (start.size.cells() <= Small::kMaxCells) {
    Flood<Small, Host> flood(host, start, seek_goal);
    use(flood);
  } else if (start.size.cells() <= Medium::kMaxCells) {
    Flood<Medium, Host> flood(host, start, seek_goal);
    use(flood);
  } else {
    Flood<SparsePacking, Host> flood(host, start, seek_goal);
    use(flood);
  }
}

// Floods until the sides meet or the host says to stop, and reports the bounds and the solution to
// it. `choose(flood)` names the side to grow next.
template <typename Host, typename Choose>
void SolveByFlooding(Host host, const Position& start, const Choose& choose) {
  WithFlood(host, start, true, [&](auto& flood) {
    while (flood.Grow(choose(flood))) host.ReportLowerBound(flood.depth() + 1);
    if (flood.solution()) host.ReportSolution(*flood.solution());
  });
}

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

}  // namespace puzzle
