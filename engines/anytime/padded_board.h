// The board that a beam works on. Each cell holds its tile's offset, and walls surround the cells.
#pragma once

#include "engines/anytime/network.h"
#include "engines/api/memory.h"
#include "engines/puzzle/position.h"

namespace puzzle::anytime {

// Describes the way from a tile to its home, in each form that is needed. The default is a wall.
struct alignas(8) TileOffset {
  static constexpr int8_t kNoTile = 127;  // Walls and the blank have this dx and dy.

  // The position of a code's weights is stored in fours, which an x86 address scales for free.
  static constexpr uint16_t RowsOf(int code) { return code * Network::kPerCode / 4; }
  size_t first_row() const { return size_t{4} * rows; }

  int16_t delta = INT16_MAX;  // Adding this to the tile's index gives its home's index.
  int8_t dx = kNoTile, dy = kNoTile;
  uint16_t rows = RowsOf(Network::kWall);
  uint16_t distance = 0;
};

// Gives each cell and wall an index. Rows are so far apart that the difference of two indices
// determines the rows and columns between them. It is immutable, so thread-safe.
class PaddedGrid {
 public:
  static constexpr int kWalls = 3;  // A patch that a move changes reaches this far past the edge.

  PaddedGrid(Host host, Size size);

  Host host() const { return offsets_.get_allocator().host; }
  int stride() const { return Step(Move::kDown); }
  int indices() const { return (size_.height + 2 * kWalls + 1) * stride(); }
  int Index(int cell) const {
    return (size_.Row(cell) + kWalls) * stride() + size_.Column(cell) + kWalls;
  }
  int Step(Move move) const { return steps_[static_cast<int>(move)]; }

  // `delta` is a difference of two cells' indices, so it runs from -max_delta() to max_delta().
  const TileOffset& Offset(int delta) const { return offsets_[delta + max_delta_]; }
  int max_delta() const { return max_delta_; }

 private:
  Size size_;
  std::array<int, 4> steps_;
  int max_delta_;
  BudgetVector<TileOffset> offsets_;
};

// It is not thread-safe, and the grid must outlive it.
class PaddedBoard {
 public:
  static constexpr TileOffset kBlank{.rows = TileOffset::RowsOf(Network::kBlank)};

  explicit PaddedBoard(const PaddedGrid& grid)
      : grid_(&grid), by_index_(grid.indices(), grid.host()), by_home_(by_index_) {}

  // `position` must have the grid's size.
  void Load(const Position& position);

  int blank() const { return blank_; }
  const TileOffset& operator[](int index) const { return by_index_[index]; }
  // These return the offset and the index of the tile that belongs at the index `home`.
  const TileOffset& OfHome(int home) const { return by_home_[home]; }
  int Where(int home) const { return home - by_home_[home].delta; }

  // Moves the blank by a step, which must stay on the board.
  void Slide(int step) {
    const int next = blank_ + step;
    const int delta = by_index_[next].delta;
    const TileOffset tile = grid_->Offset(delta + step);
    by_index_[blank_] = by_home_[next + delta] = tile;
    by_index_[next] = kBlank;
    blank_ = next;
  }

  // Counts the linear conflicts with nearby tiles that `tile` has if it stands at `index`, which
  // must be in its home row (if `in_row`) or its home column.
  int Conflicts(int index, const TileOffset& tile, bool in_row) const {
    return in_row ? Conflicts<&TileOffset::dx, &TileOffset::dy>(index, tile, 1)
                  : Conflicts<&TileOffset::dy, &TileOffset::dx>(index, tile, grid_->stride());
  }

 private:
  template <int8_t TileOffset::* kAlong, int8_t TileOffset::* kAcross>
  int Conflicts(int index, const TileOffset& tile, int step) const {
    constexpr int kMaxGap = 11;
    int count = 0;
    for (const int sign : {-1, 1}) {
      for (int gap = 1; gap <= kMaxGap; ++gap) {
        const TileOffset& other = by_index_[index + sign * gap * step];
        if (other.rows == TileOffset::RowsOf(Network::kWall)) break;
        count += (other.*kAcross == 0) & (sign * (tile.*kAlong - other.*kAlong) > gap);
      }
    }
    return count;
  }

  const PaddedGrid* grid_;
  BudgetVector<TileOffset> by_index_, by_home_;
  int blank_ = 0;
};

}  // namespace puzzle::anytime
