// Fills a pattern's table by breadth-first search, a whole row of permutations at a time.
#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <optional>

#include "engines/patterns/pattern_table.h"

namespace puzzle::patterns {
namespace {

constexpr size_t kMaxRowWords = Factorial(kMaxPatternTiles) / 64;
// A task searches or copies this many words, which takes less than a millisecond.
constexpr size_t kWordsPerTask = 1 << 13;
constexpr size_t kWordsPerCopy = 1 << 17;
// A row of k tiles spans roughly 1.5 k levels. Only the progress reports depend on this.
constexpr double kLevelsPerTile = 1.5;

using BitSquare = std::array<uint64_t, 64>;

// Swaps the off-diagonal quarters of the square, then those of each quarter, and so on.
void Transpose(BitSquare& square) {
  uint64_t low_halves = 0xffffffff;
#pragma GCC unroll 6
  for (int half = 32; half > 0; half /= 2) {
    for (int first = 0; first < 64; first += 2 * half) {
      for (int row = first; row < first + half; ++row) {
        const uint64_t swapped = (square[row] >> half ^ square[row + half]) & low_halves;
        square[row] ^= swapped << half;
        square[row + half] ^= swapped;
      }
    }
    low_halves ^= low_halves << half / 2;
  }
}

// It writes only the words in which it sets a bit, because the others may be another task's.
void SetBits(uint64_t* words, size_t first_bit, uint64_t bits) {
  const uint64_t low = bits << first_bit % 64;
  const uint64_t high = bits >> 1 >> (63 - first_bit % 64);
  if (low != 0) words[first_bit / 64] |= low;
  if (high != 0) words[first_bit / 64 + 1] |= high;
}

// An edge is a move into a cohort. Counting the occupied cells in reading order, it takes a tile
// from place `from` to place `to`. These are equal for any sideways move.
struct Edge {
  uint32_t source : 24;
  uint32_t from : 4;
  uint32_t to : 4;
};

// Holds the moves between the cohorts of some number of tiles, and how they permute the tiles.
class CohortGraph {
 public:
  CohortGraph(Size size, int tiles, CohortIndex index, Host host)
      : tiles_(tiles),
        permutations_(Factorial(tiles)),
        cohorts_(CountCohorts(size, tiles)),
        colours_(host, cohorts_),
        first_edges_(host, cohorts_ + 1),
        edges_(host, CountCellSets(size.cells(), tiles) * tiles * kMoves.size()),
        reorderings_(host, size_t{permutations_} * tiles * tiles) {
    ListEdges(size, index, host);
    ListReorderings(size, host);
  }

  int tiles() const { return tiles_; }
  uint32_t cohorts() const { return cohorts_; }
  // Every move changes the colour.
  int colour(uint32_t cohort) const { return colours_[cohort]; }

  std::span<const Edge> EdgesInto(uint32_t cohort) const {
    return {&edges_[first_edges_[cohort]], &edges_[first_edges_[cohort + 1]]};
  }

  // Maps each permutation's rank to its rank after the tile in place `from` has gone to `to`.
  uint16_t* Reordering(int from, int to) const {
    return &reorderings_[(from * tiles_ + to) * permutations_];
  }

 private:
  void ListEdges(Size size, CohortIndex index, Host host) {
    const Adjacency adjacency(size);
    const auto place = [](CellSet occupied, int cell) -> uint32_t {
      return std::popcount(occupied & (Only(cell) - 1));
    };
    uint32_t cohort = 0;
    uint32_t count = 0;
    size_t sets = 0;
    ForEachSet(size, tiles_, [&](CellSet occupied, std::span<const CellSet> regions) {
      for (const CellSet region : regions) {
        for (CellSet rest = occupied; rest != 0; rest &= rest - 1) {
          const int to = FirstCell(rest);
          for (CellSet near = adjacency.Around(Only(to)) & region; near != 0; near &= near - 1) {
            const int from = FirstCell(near);
            const CellSet before = occupied ^ Only(from) ^ Only(to);
            edges_[count++] = {index.Find(before, to), place(before, from), place(occupied, to)};
          }
        }
        colours_[cohort] = std::popcount(occupied & adjacency.dark()) % 2;
        first_edges_[++cohort] = count;
      }
      return GoesOn(host, ++sets);
    });
  }

  // A tile that moves up or down passes at most width - 1 others.
  void ListReorderings(Size size, Host host) {
    std::array<int, kMaxPatternTiles> tile_at;
    std::iota(tile_at.begin(), tile_at.end(), 0);
    uint32_t count = 0;
    do {
      Placement before;
      for (int place = 0; place < tiles_; ++place) before.Put(tile_at[place], 2 * place);
      const uint32_t rank = before.PermutationRank();
      for (int from = 0; from < tiles_; ++from) {
        for (int to = from + 1; to < std::min(tiles_, from + size.width); ++to) {
          Placement after = before;
          after.Put(tile_at[from], 2 * to + 1);
          const uint32_t new_rank = after.PermutationRank();
          Reordering(from, to)[rank] = new_rank;
          Reordering(to, from)[new_rank] = rank;
        }
      }
      if (!GoesOn(host, ++count)) return;
    } while (std::next_permutation(tile_at.begin(), tile_at.begin() + tiles_));
  }

  int tiles_;
  uint32_t permutations_;
  uint32_t cohorts_;
  ZeroedArray<uint8_t> colours_;
  ZeroedArray<uint32_t> first_edges_;
  ZeroedArray<Edge> edges_;
  ZeroedArray<uint16_t> reorderings_;
};

// Searches breadth-first for one pattern. Levels alternate between the two colours of cohort, so
// one array holds the last two. A row reads the last level from its neighbours, and overwrites its
// own, which is the level before that. No row is read while it is written, so it needs no locks.
class LevelSearch {
 public:
  LevelSearch(const CohortGraph& graph, const Pattern& pattern, Host host, uint64_t* table)
      : graph_(graph),
        host_(host),
        row_words_(pattern.rows() / 64),
        table_(table),
        levels_(host, graph.cohorts() * row_words_),
        in_use_(host, graph.cohorts()) {}

  void Run(uint32_t goal_cohort) {
    levels_[goal_cohort * row_words_] = 1;  // At home the tiles are in order, which has rank 0.
    in_use_[goal_cohort] = true;
    const size_t rows_per_task = kWordsPerTask / row_words_;
    const size_t tasks = (graph_.cohorts() + rows_per_task - 1) / rows_per_task;
    double rows_done = 0;
    for (int distance = 1; host_.Poll(); ++distance) {
      const int colour = (graph_.colour(goal_cohort) + distance) % 2;
      std::atomic<size_t> rows_reached = 0;
      host_.ParallelFor(tasks, [&](uint64_t task, int) {
        if (!host_.Poll()) return;
        const size_t end = std::min<size_t>((task + 1) * rows_per_task, graph_.cohorts());
        size_t reached = 0;
        for (size_t cohort = task * rows_per_task; cohort < end; ++cohort) {
          if (graph_.colour(cohort) == colour) reached += Advance(cohort, distance);
        }
        rows_reached += reached;
      });
      if (rows_reached == 0) return TransposeTable();
      rows_done += rows_reached;
      host_.ReportProgress(
          std::min(1.0, rows_done / (kLevelsPerTile * graph_.tiles() * graph_.cohorts())));
    }
  }

 private:
  // The search writes a row for each cohort, but the table has one for each permutation.
  void TransposeTable() {
    const size_t cohorts = graph_.cohorts();
    const size_t words = cohorts * row_words_;
    host_.ParallelFor((words + kWordsPerCopy - 1) / kWordsPerCopy, [&](uint64_t task, int) {
      if (!host_.Poll()) return;
      const size_t first = task * kWordsPerCopy;
      const size_t count = std::min(kWordsPerCopy, words - first);
      std::copy_n(table_ + first, count, &levels_[first]);
      std::fill_n(table_ + first, count, 0);
    });
    // Each task writes 64 permutations, which fill whole words.
    host_.ParallelFor(row_words_, [&](uint64_t word, int) {
      for (size_t first = 0; first < cohorts; first += 64) {
        if (first % kWordsPerTask == 0 && !host_.Poll()) return;
        BitSquare square{};
        for (size_t i = 0; i < std::min<size_t>(64, cohorts - first); ++i) {
          square[i] = levels_[(first + i) * row_words_ + word];
        }
        Transpose(square);
        for (size_t i = 0; i < 64; ++i) {
          SetBits(table_, (64 * word + i) * cohorts + first, square[i]);
        }
      }
    });
  }

  // Finds the cohort's permutations at `distance`, and returns whether there are any.
  bool Advance(uint32_t cohort, int distance) {
    const std::span<const Edge> edges = graph_.EdgesInto(cohort);
    const auto is_live = [&](Edge edge) { return in_use_[edge.source]; };
    if (!in_use_[cohort] && std::ranges::none_of(edges, is_live)) return false;

    const size_t words = row_words_;
    std::array<uint64_t, kMaxRowWords> reached;
    std::fill_n(reached.begin(), words, 0);
    for (const Edge edge : edges) {
      if (is_live(edge)) Follow(edge, reached.data());
    }
    uint64_t* level = &levels_[cohort * words];
    uint64_t any = 0;
    for (size_t i = 0; i < words; ++i) any |= level[i] = reached[i] & ~level[i];
    if (any != 0 && (distance & 2) != 0) {
      for (size_t i = 0; i < words; ++i) table_[cohort * words + i] |= level[i];
    }
    return in_use_[cohort] = any != 0;
  }

  void Follow(Edge edge, uint64_t* __restrict reached) const {
    const size_t words = row_words_;
    const uint64_t* source = &levels_[edge.source * words];
    if (edge.from == edge.to) {
      for (size_t i = 0; i < words; ++i) reached[i] |= source[i];
      return;
    }
    const uint16_t* reordering = graph_.Reordering(edge.from, edge.to);
    for (size_t i = 0; i < words; ++i, reordering += 64) {
      for (uint64_t permutations = source[i]; permutations != 0; permutations &= permutations - 1) {
        const unsigned rank = reordering[std::countr_zero(permutations)];
        reached[rank / 64] |= uint64_t{1} << rank % 64;
      }
    }
  }

  const CohortGraph& graph_;
  Host host_;
  size_t row_words_;
  uint64_t* table_;
  ZeroedArray<uint64_t> levels_;
  ZeroedArray<bool> in_use_;  // Says whether each row of levels_ has any bit set.
};

}  // namespace

void FillPatternTable(const Pattern& pattern, Host host, uint64_t* words) {
  const Size size = pattern.size();
  const ZeroedArray<uint8_t> index_bytes(host, CohortIndex::Bytes(size, pattern.tiles()));
  CohortIndex::Fill(size, pattern.tiles(), host, index_bytes.data());
  if (!host.Poll()) return;
  const CohortIndex index(size, pattern.tiles(), index_bytes.data());
  const CohortGraph graph(size, pattern.tiles(), index, host);
  if (!host.Poll()) return;
  LevelSearch(graph, pattern, host, words)
      .Run(index.Find(pattern.home().occupied(), pattern.blank_home()));
}

}  // namespace puzzle::patterns
