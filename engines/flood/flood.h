// Breadth-first search, one layer of boards at a time, from a start, from the goal, or from both.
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

#include "engines/api/problem.h"
#include "engines/flood/chunked_vector.h"
#include "engines/flood/packed.h"
#include "engines/flood/sharded_map.h"

namespace puzzle::flood {

enum class Side : uint8_t { kStart, kGoal };

// Any call throws std::bad_alloc when the host refuses memory. Not thread-safe. Keeps its reference
// to the start.
template <typename Packing>
class Flood {
 public:
  // With `from_start`, the start must not be solved. Without, only the goal's side exists. That
  // side is empty if the solved positions are too many to list.
  Flood(Host host, const Position& start, Metric metric, bool from_start)
      : host_(host), start_(start), metric_(metric), legal_moves_(start.size.cells()) {
    for (int cell = 0; cell < start.size.cells(); ++cell) {
      legal_moves_[cell] = start.size.LegalMoves(cell);
    }
    if (from_start) Seed(Side::kStart, start);
    SeedGoal();
  }
  Flood(const Flood&) = delete;

  // Replaces a side's last layer with the next. False, after which no side may grow, if the sides
  // have met or the host said to stop.
  bool Grow(Side side) {
    ChunkedVector<Node> next(host_);
    ++depths_[static_cast<int>(side)];
    for (const auto& chunk : layer(side).chunks()) {
      for (size_t i = 0; i < chunk.size(); i += kBatch) {
        const auto parents = std::span(chunk).subspan(i, std::min(kBatch, chunk.size() - i));
        if (!Expand(side, parents, next)) return false;
      }
    }
    layer(side) = std::move(next);
    seen_ += layer(side).size();
    return true;
  }

  // The layers grown on both sides together. Until the sides meet, every solution is longer.
  int depth() const { return depths_[0] + depths_[1]; }
  uint64_t boards_seen() const { return seen_; }
  uint64_t layer_size(Side side) const { return layers_[static_cast<int>(side)].size(); }

  // A shortest solution, once the sides have met.
  const std::optional<Moves>& solution() const { return solution_; }

  // The pieces of a board in a side's last layer, whose order is the same in each run.
  std::vector<uint16_t> BoardAt(Side side, uint64_t index) {
    std::vector<uint16_t> cells(start_.size.cells());
    const Key key = layer(side)[index].key;
    for (int cell = 0; cell < start_.size.cells(); ++cell) cells[cell] = packing_.At(key, cell);
    return cells;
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
    uint8_t phase : 2;  // Its depth modulo 3, which tells where a slide to it began.
  };

  struct Node {
    Key key;
    uint16_t blank;
    MoveSet onward;  // The legal moves that do not lead to its parent or its siblings.
    Mark mark;
  };

  ChunkedVector<Node>& layer(Side side) { return layers_[static_cast<int>(side)]; }

  void Seed(Side side, const Position& position) {
    const uint16_t blank = position.FindBlank();
    const Node seed{packing_.Pack(position), blank, legal_moves_[blank],
                    Mark{side, true, Move::kUp, 0}};
    visited_.Insert(seed.key, seed.mark);
    layer(side).ChunkWithRoom(1).push_back(seed);
  }

  void SeedGoal() {
    constexpr int kMaxSeedCells = 1 << 18;
    int room = kMaxSeedCells / start_.size.cells();
    if (!start_.has_classes() ||
        ForEachSolved(start_, [&](const Position&) { return --room > 0; })) {
      ForEachSolved(start_, [&](const Position& goal) { return Seed(Side::kGoal, goal), true; });
      return;
    }
    for (int cell = 0; cell < start_.size.cells(); ++cell) {
      if (start_.goal[cell] != Position::kOpen) checked_cells_.push_back(cell);
    }
    // The cells that are wrong at the start are the likeliest to be wrong still.
    std::ranges::partition(checked_cells_,
                           [&](int cell) { return !start_.Accepts(cell, start_.cells[cell]); });
  }

  bool IsSolved(Key key) const {
    return std::ranges::all_of(
        checked_cells_, [&](int cell) { return packing_.At(key, cell) == start_.goal[cell]; });
  }

  bool Expand(Side side, std::span<const Node> parents, ChunkedVector<Node>& next) {
    const bool is_slides = metric_ == Metric::kSlides;
    const uint8_t phase = depths_[static_cast<int>(side)] % 3;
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
      const Mark mark{side, false, move, phase};
      const MoveSet spent = Bit(Opposite(move)) | (is_slides ? Bit(move) : 0);
      const int step = start_.size.Step(move);
      for (const Node* parent : std::span(able).first(able_count)) {
        const uint16_t from = parent->blank + step;
        const Key key = packing_.Slide(parent->key, parent->blank, from);
        visited_.Prefetch(key);
        const MoveSet onward = legal_moves_[from] & ~spent;
        children[count++] = {key, from, onward, mark};
      }
    }
    if (!Keep(std::span(children).first(count), next)) return false;
    // A slide may go on, one tile further in each round.
    while (is_slides && count > 0) {
      for (const Node child : std::span(children).first(std::exchange(count, 0))) {
        if ((legal_moves_[child.blank] & Bit(child.mark.move)) == 0) continue;
        const uint16_t from = child.blank + start_.size.Step(child.mark.move);
        const Key key = packing_.Slide(child.key, child.blank, from);
        visited_.Prefetch(key);
        children[count++] = {key, from, child.onward, child.mark};
      }
      if (!Keep(std::span(children).first(count), next)) return false;
    }
    return true;
  }

  // Adds the new ones among `children` to the next layer. Returns whether to go on.
  bool Keep(std::span<const Node> children, ChunkedVector<Node>& next) {
    auto& out = next.ChunkWithRoom(children.size());
    for (const Node& child : children) {
      const Mark* earlier = visited_.Insert(child.key, child.mark);
      if (earlier == nullptr) {
        out.push_back(child);
      } else if (earlier->side != child.mark.side) {
        Meet(child, *earlier);
        break;
      }
    }
    for (size_t i = 0; !checked_cells_.empty() && i < children.size() && !solution_; ++i) {
      if (IsSolved(children[i].key)) Meet(children[i], Mark{Side::kGoal, true, Move::kUp, 0});
    }
    return host_.Poll(children.size()) && !solution_;
  }

  // The sides were apart at their full depths, so the first meeting is on a shortest solution.
  void Meet(const Node& child, Mark other) {
    Moves to_start = PathToSeed(child.key, child.blank, child.mark);
    Moves to_goal = PathToSeed(child.key, child.blank, other);
    if (child.mark.side == Side::kGoal) std::swap(to_start, to_goal);
    solution_ = Reversed(std::move(to_start));
    solution_->insert(solution_->end(), to_goal.begin(), to_goal.end());
  }

  // The moves from a board that `mark` reaches to a seed of that side.
  Moves PathToSeed(Key key, int blank, Mark mark) {
    Moves moves;
    while (!mark.is_seed) {
      const int from = blank + start_.size.Step(moves.emplace_back(Opposite(mark.move)));
      key = packing_.Slide(key, std::exchange(blank, from), from);
      const Mark* here = visited_.Find(key);
      if (here && here->side == mark.side && (here->phase + 1) % 3 == mark.phase) mark = *here;
    }
    return moves;
  }

  Host host_;
  const Position& start_;
  const Metric metric_;
  std::vector<MoveSet> legal_moves_;  // By cell.
  Packing packing_{start_, host_};
  ShardedMap<Key, Mark> visited_{host_};
  std::array<ChunkedVector<Node>, 2> layers_{ChunkedVector<Node>(host_),
                                             ChunkedVector<Node>(host_)};
  std::array<int, 2> depths_{};     // Of each side's last layer.
  std::vector<int> checked_cells_;  // Empty unless boards must be compared with the goal.
  uint64_t seen_ = 1;
  std::optional<Moves> solution_;
};

// Calls `use` with a Flood in the tightest packing for the start's size.
template <typename Use>
void WithFlood(Host host, const Position& start, Metric metric, bool from_start, const Use& use) {
  using Small = DensePacking<uint64_t, 4>;
  using Medium = DensePacking<absl::uint128, 5>;
  if (start.size.cells() <= Small::kMaxCells) {
    Flood<Small> flood(host, start, metric, from_start);
    use(flood);
  } else if (start.size.cells() <= Medium::kMaxCells) {
    Flood<Medium> flood(host, start, metric, from_start);
    use(flood);
  } else {
    Flood<SparsePacking> flood(host, start, metric, from_start);
    use(flood);
  }
}

// Floods until the sides meet or the host says to stop, and reports the bounds and the solution to
// it. `choose(flood)` names the side to grow next.
template <typename Choose>
void SolveByFlooding(Host host, const puzzle_problem& problem, const Choose& choose) {
  WithFlood(host, PositionOf(problem), MetricOf(problem), /*from_start=*/true, [&](auto& flood) {
    while (flood.Grow(flood.layer_size(Side::kGoal) > 0 ? choose(flood) : Side::kStart)) {
      host.ReportLowerBound(flood.depth() + 1);
    }
    if (flood.solution()) host.ReportSolution(*flood.solution());
  });
}

// Enough to finish a search of a few moves.
inline uint64_t MinMemory(const puzzle_problem* /*problem*/) { return 256 << 10; }

// Roughly the seconds that a flood takes from one side to go `share` of the way to the goal.
inline double FloodSeconds(const puzzle_problem& problem, int lower_bound, double share) {
  constexpr double kSecondsPerBoard = 1e-7;
  constexpr double kSetUpSeconds = 5e-6;
  // The length is guessed from a bound that needs no table. The guess errs high, because a flood
  // that was chosen by mistake eats the memory budget. In slides that bound is weaker.
  const Size size = SizeOf(problem);
  const bool is_slides = MetricOf(problem) == Metric::kSlides;
  const double depth = share * (is_slides ? 2 * lower_bound + 4 : 1.5 * lower_bound + 12);
  const double branching =
      is_slides ? std::sqrt((size.width - 1) * (size.height - 1))
                : 1 + 2 * (1 - 1.0 / size.width - 1.0 / size.height + 1.0 / size.cells());
  const double reached = std::pow(branching, depth);
  double solvable = 0.5;  // Half of the cells' factorial, as far as that matters.
  for (int i = 2; i <= size.cells() && solvable < reached; ++i) solvable *= i;
  return kSetUpSeconds + kSecondsPerBoard * (std::min(reached, solvable) + depth);
}

}  // namespace puzzle::flood
