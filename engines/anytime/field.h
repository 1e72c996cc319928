// A board laid out for the beam: each cell holds its tile's offset, and walls surround them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engines/anytime/network.h"
#include "engines/puzzle/position.h"

namespace puzzle {

// What stands on one spot.
struct alignas(8) Occupant {
  static constexpr int8_t kNoTile = 127;  // The dx and dy of a wall and of the blank.

  // Where the window rows of a code start, in fours: a scale that costs an address nothing.
  static constexpr uint16_t RowsOf(int code) { return code * Network::kPerCode / 4; }
  size_t first_row() const { return size_t{4} * rows; }

  int16_t offset = INT16_MAX;  // The home's spot, less this one.
  int8_t dx = kNoTile;         // The same in columns,
  int8_t dy = kNoTile;         // and in rows.
  uint16_t rows = RowsOf(Network::kWall);
  uint16_t distance = 0;
};

// Numbers the spots: the cells and the walls. Rows are so far apart that the difference of two
// spots tells the rows and columns between them. Immutable, so thread-safe.
class Layout {
 public:
  static constexpr int kWalls = 3;  // A window that a move changes reaches this far past the edge.

  explicit Layout(Size size);

  Size size() const { return size_; }
  int stride() const { return steps_[static_cast<int>(Move::kDown)]; }
  int spots() const { return (size_.height + 2 * kWalls + 1) * stride(); }
  int Spot(int cell) const {
    return (size_.Row(cell) + kWalls) * stride() + size_.Column(cell) + kWalls;
  }
  int Step(Move move) const { return steps_[static_cast<int>(move)]; }

  // Offsets run from -max_offset() to max_offset().
  int max_offset() const { return max_offset_; }
  const Occupant& TileWith(int offset) const { return tiles_[offset + max_offset_]; }

 private:
  Size size_;
  std::array<int, 4> steps_;
  int max_offset_;
  std::vector<Occupant> tiles_;
};

// Not thread-safe. The layout must outlive it.
class Field {
 public:
  static constexpr Occupant kBlank{.rows = Occupant::RowsOf(Network::kBlank)};

  explicit Field(const Layout& layout)
      : layout_(&layout), spots_(layout.spots()), homes_(layout.spots()) {}

  // `position` must have the layout's size and blank's home.
  void Load(const Position& position);

  const Occupant& operator[](int spot) const { return spots_[spot]; }
  int blank() const { return blank_; }
  // The spot of the tile whose home is the spot `home`.
  int Where(int home) const { return home - homes_[home].offset; }
  const Occupant& OfHome(int home) const { return homes_[home]; }

  // Moves the blank by a step that stays on the board.
  void Slide(int step) {
    const int next = blank_ + step;
    const int offset = spots_[next].offset;
    const Occupant tile = layout_->TileWith(offset + step);
    spots_[blank_] = homes_[next + offset] = tile;
    spots_[next] = kBlank;
    blank_ = next;
  }

  // With how many tiles nearby `tile`, were it on `spot`, would be reversed in its home row (if
  // `in_row`) or column. It must be in that line.
  int Reversals(int spot, const Occupant& tile, bool in_row) const {
    return in_row ? Reversals<&Occupant::dx, &Occupant::dy>(spot, tile, 1)
                  : Reversals<&Occupant::dy, &Occupant::dx>(spot, tile, layout_->stride());
  }

 private:
  template <int8_t Occupant::* kAlong, int8_t Occupant::* kAcross>
  int Reversals(int spot, const Occupant& tile, int step) const {
    constexpr int kReach = 11;
    int count = 0;
    for (const int way : {-1, 1}) {
      for (int gap = 1; gap <= kReach; ++gap) {
        const Occupant& other = spots_[spot + way * gap * step];
        if (other.rows == Occupant::RowsOf(Network::kWall)) break;
        count += (other.*kAcross == 0) & (way * (tile.*kAlong - other.*kAlong) > gap);
      }
    }
    return count;
  }

  const Layout* layout_;
  std::vector<Occupant> spots_;
  std::vector<Occupant> homes_;
  int blank_ = 0;
};

}  // namespace puzzle
