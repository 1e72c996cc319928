// The benchmark's baseline: the method of Korf and Felner, "Disjoint pattern database heuristics"
// (2002). It is recursive IDA* on one thread, which never undoes its last move. The heuristic is
// the sum of disjoint pattern databases, or the same sum for the mirror image if that is greater.
//
//   textbook_idastar SIDE CACHE_DIR < boards
//
// SIDE is 4 or 5. Each line holds a solvable board such as "1 2 3 4/5 6 7 8/...", whose goal has
// the blank last. It prints each shortest length, and then "seconds S" on standard error.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <span>
#include <sstream>
#include <utility>
#include <vector>

namespace {

// Cells are numbered in reading order, and each tile is named after its cell in the goal.
template <int kSide>
class Solver {
 public:
  explicit Solver(const std::filesystem::path& cache) {
    // A pattern's entries are ordered by the cell of its first tile, then by which of the remaining
    // cells its second has, and so on. The databases lie end to end.
    for (int tile = 0; tile < kBlank; ++tile) patterns_[kPartition[tile] - 'a'].push_back(tile);
    size_t size = 0;
    for (int pattern = 0; pattern < kPatterns; ++pattern) {
      const std::vector<int>& tiles = patterns_[pattern];
      int entries = 1;
      for (int i = std::ssize(tiles) - 1; i >= 0; entries *= kCells - i--) {
        weight_[tiles[i]] = entries;
        for (int earlier = 0; earlier < i; ++earlier) {
          passing_[tiles[i]][tiles[earlier]] = -entries;
          passing_[tiles[earlier]][tiles[i]] = entries;
        }
      }
      first_entry_[pattern] = size;
      size += entries;
    }
    constexpr size_t kHugePage = 2 << 20;
    const size_t padded = (size / kHugePage + 1) * kHugePage;
    entries_ = static_cast<char*>(std::aligned_alloc(kHugePage, padded));
    if (entries_ == nullptr) throw std::bad_alloc();
    madvise(entries_, padded, MADV_HUGEPAGE);

    const std::filesystem::path file = cache / ("textbook-" + std::to_string(kSide));
    if (std::ifstream(file, std::ios::binary).read(entries_, size)) return;
    for (int pattern = 0; pattern < kPatterns; ++pattern) Build(pattern);
    std::filesystem::create_directories(cache);
    if (!std::ofstream(file, std::ios::binary).write(entries_, size).flush()) {
      throw std::runtime_error("cannot write " + file.string());
    }
  }
  Solver(const Solver&) = delete;
  ~Solver() { std::free(entries_); }

  // `tiles` has the usual numbers, with 0 for the blank.
  int ShortestLength(const std::vector<int>& tiles) {
    std::array<int, kCells> goal;
    std::iota(goal.begin(), goal.end(), 0);
    if (!std::ranges::is_permutation(tiles, goal)) throw std::runtime_error("not a board");
    for (int cell = 0; cell < kCells; ++cell) {
      board_.tiles[cell] = (tiles[cell] + kBlank) % kCells;
      mirror_.tiles[Mirror(cell)] = Mirror(board_.tiles[cell]);
    }
    const int blank = std::ranges::find(tiles, 0) - tiles.begin();
    const int sum = LookUp(board_), mirror_sum = LookUp(mirror_);
    int threshold = std::max(sum, mirror_sum);
    // All solutions have the parity of the heuristic.
    while (!Search(blank, 0, threshold, sum, mirror_sum)) threshold += 2;
    return threshold;
  }

 private:
  static constexpr int kCells = kSide * kSide;
  static constexpr int kBlank = kCells - 1;
  static constexpr int kPatterns = kSide == 4 ? 2 : 4;
  // The pattern of each tile: the paper's 7-8 and 6-6-6-6, turned to put the blank last.
  static constexpr std::string_view kPartition =
      kSide == 4 ? "aaaaaaaabbbbbbb" : "aaabbaaabbccdbbccdddccdd";
  static constexpr char kUnseen = 127;

  // A board, with the index and the value of its entry in each database.
  struct Image {
    std::array<int, kCells> tiles;
    std::array<int, kPatterns> indices, values;
  };

  // Reflects a cell in the main diagonal, which leaves the goal as it is.
  static constexpr int Mirror(unsigned cell) { return cell % kSide * kSide + cell / kSide; }

  static constexpr uint32_t Neighbors(uint32_t cells) {
    constexpr uint32_t kAll = (1 << kCells) - 1;
    constexpr uint32_t kLeft = kAll / ((1 << kSide) - 1), kRight = kLeft << (kSide - 1);
    return ((cells & ~kLeft) >> 1 | (cells & ~kRight) << 1 | cells >> kSide | cells << kSide) &
           kAll;
  }

  // The cells that a blank at `cell` can reach without moving a tile from `occupied`.
  static uint32_t Region(uint32_t occupied, int cell) {
    uint32_t region = 1 << cell;
    while (const uint32_t more = Neighbors(region) & ~occupied & ~region) region |= more;
    return region;
  }

  static std::vector<int> CellsOf(uint32_t set) {
    std::vector<int> cells;
    for (; set != 0; set &= set - 1) cells.push_back(std::countr_zero(set));
    return cells;
  }

  // The index of the entry whose pattern has its i-th tile on cells[i].
  int Index(int pattern, std::span<const int> cells) const {
    int index = first_entry_[pattern];
    for (size_t i = 0; i < cells.size(); ++i) {
      int digit = cells[i];
      for (size_t earlier = 0; earlier < i; ++earlier) digit -= cells[earlier] < cells[i];
      index += digit * weight_[patterns_[pattern][i]];
    }
    return index;
  }

  // Fills one database by breadth-first search from the goal, counting only its own tiles' moves.
  // States with the same occupied cells and the same region for the blank form a block, which has a
  // distance for each arrangement of the tiles on those cells. A move leads from one block to one
  // other, so the search works within the processor's cache. A block is a string for its fast find.
  void Build(int pattern) {
    const int count = patterns_[pattern].size();
    // In an arrangement, the i-th tile stands on the arrangement[i]-th occupied cell.
    std::vector<std::vector<int>> arrangements;
    std::vector<int> order = CellsOf((1 << count) - 1);
    do arrangements.push_back(order);
    while (std::ranges::next_permutation(order).found);
    // What each arrangement becomes when the a-th occupied cell is left, and the b-th is entered.
    std::vector<std::vector<uint16_t>> moved(count * count);
    for (int pair = 0; pair < count * count; ++pair) {
      const int a = pair / count, b = pair % count;
      for (std::vector<int> next : arrangements) {
        for (int& i : next) i = i == a ? b : i - (a < i && i <= b) + (b <= i && i < a);
        moved[pair].push_back(std::ranges::lower_bound(arrangements, next) - arrangements.begin());
      }
    }

    std::map<std::pair<uint32_t, uint32_t>, std::string> blocks;
    const auto block = [&](uint32_t occupied, int blank) {
      const std::pair key{occupied, Region(occupied, blank)};
      return blocks.try_emplace(key, arrangements.size(), kUnseen).first->second.data();
    };
    uint32_t goal = 0;
    for (const int tile : patterns_[pattern]) goal |= 1 << tile;
    block(goal, kBlank)[0] = 0;
    std::vector<uint16_t> frontier;
    for (int depth = 0, found = 1; std::exchange(found, 0) != 0; ++depth) {
      for (const auto& [key, distances] : blocks) {
        frontier.clear();
        for (size_t i = 0; (i = distances.find(depth, i)) != std::string::npos; ++i) {
          frontier.push_back(i);
        }
        if (frontier.empty()) continue;
        found = 1;
        const auto [occupied, region] = key;
        for (const int from : CellsOf(occupied)) {
          for (const int to : CellsOf(Neighbors(1 << from) & region)) {
            const uint32_t after = occupied ^ 1 << from ^ 1 << to;
            const int a = std::popcount(occupied % (1 << from)),
                      b = std::popcount(after % (1 << to));
            const uint16_t* const image = moved[a * count + b].data();
            char* const next = block(after, from);
            for (const int i : frontier) {
              next[image[i]] = std::min<int>(next[image[i]], depth + 1);
            }
          }
        }
      }
    }

    // An entry is the least distance over all regions of the blank, whose blocks are adjacent.
    for (auto first = blocks.begin(), other = first; first != blocks.end(); first = other) {
      std::string& distances = first->second;
      for (++other; other != blocks.end() && other->first.first == first->first.first; ++other) {
        std::ranges::transform(distances, other->second, distances.begin(), std::ranges::min);
      }
      const std::vector<int> occupied = CellsOf(first->first.first);
      for (size_t i = 0; i < distances.size(); ++i) {
        for (int tile = 0; tile < count; ++tile) order[tile] = occupied[arrangements[i][tile]];
        entries_[Index(pattern, order)] = distances[i];
      }
    }
  }

  // Finds all entries of `image` from its tiles, and returns their sum.
  int LookUp(Image& image) const {
    for (int pattern = 0; pattern < kPatterns; ++pattern) {
      std::vector<int> cells;
      for (const int tile : patterns_[pattern]) {
        cells.push_back(std::ranges::find(image.tiles, tile) - image.tiles.begin());
      }
      image.indices[pattern] = Index(pattern, cells);
      image.values[pattern] = static_cast<uint8_t>(entries_[image.indices[pattern]]);
    }
    return std::reduce(image.values.begin(), image.values.end());
  }

  // The one entry that changes when the blank of an image moves.
  struct Change {
    int pattern, index, value;
  };

  template <int kStep>
  Change ChangeOf(const Image& image, int blank) const {
    constexpr int kSign = kStep > 0 ? 1 : -1;
    const int tile = image.tiles[blank + kStep];
    const int pattern = kPartition[tile] - 'a';
    int index = image.indices[pattern] - kStep * weight_[tile];
    for (int i = kSign; i != kStep; i += kSign) {
      index -= kSign * passing_[tile][image.tiles[blank + i]];
    }
    return {pattern, index, static_cast<uint8_t>(entries_[index])};
  }

  // Makes a move. A second call with the same arguments takes it back.
  static void Toggle(Image& image, int blank, int step, Change& change) {
    std::swap(image.tiles[blank], image.tiles[blank + step]);
    std::swap(image.indices[change.pattern], change.index);
    std::swap(image.values[change.pattern], change.value);
  }

  template <int kStep, int kMirrorStep>
  bool TryMove(int blank, int moves_left, int sum, int mirror_sum) {
    Change change = ChangeOf<kStep>(board_, blank);
    sum += change.value - board_.values[change.pattern];
    if (sum >= moves_left) return false;
    Change mirror_change = ChangeOf<kMirrorStep>(mirror_, Mirror(blank));
    mirror_sum += mirror_change.value - mirror_.values[mirror_change.pattern];
    if (mirror_sum >= moves_left) return false;
    Toggle(board_, blank, kStep, change);
    Toggle(mirror_, Mirror(blank), kMirrorStep, mirror_change);
    const bool solved = Search(blank + kStep, kStep, moves_left - 1, sum, mirror_sum);
    Toggle(board_, blank, kStep, change);
    Toggle(mirror_, Mirror(blank), kMirrorStep, mirror_change);
    return solved;
  }

  // Whether the goal is within `left` moves. The last move added `last` to the blank's cell.
  bool Search(int blank, int last, int left, int sum, int mirror_sum) {
    if (sum == 0) return true;
    const int row = blank / kSide, column = blank % kSide;
    return (row > 0 && last != kSide && TryMove<-kSide, -1>(blank, left, sum, mirror_sum)) ||
           (column > 0 && last != 1 && TryMove<-1, -kSide>(blank, left, sum, mirror_sum)) ||
           (column < kSide - 1 && last != -1 && TryMove<1, kSide>(blank, left, sum, mirror_sum)) ||
           (row < kSide - 1 && last != -kSide && TryMove<kSide, 1>(blank, left, sum, mirror_sum));
  }

  std::array<std::vector<int>, kPatterns> patterns_;
  std::array<int, kPatterns> first_entry_;
  // A tile that moves on by one cell adds weight_[tile] to its pattern's index. It adds
  // passing_[tile][other] more for each tile that it passes in reading order.
  std::array<int, kCells> weight_{};
  std::array<std::array<int, kCells>, kCells> passing_{};
  char* entries_;
  Image board_, mirror_;
};

template <int kSide>
void SolveAll(const std::filesystem::path& cache) {
  Solver<kSide> solver(cache);
  std::chrono::duration<double> seconds{};
  for (std::string line; std::getline(std::cin, line);) {
    std::ranges::replace(line, '/', ' ');
    std::istringstream numbers(line.substr(0, line.find('\t')));
    std::vector<int> tiles;
    for (int tile = 0; numbers >> tile;) tiles.push_back(tile);
    const auto start = std::chrono::steady_clock::now();
    const int length = solver.ShortestLength(tiles);
    seconds += std::chrono::steady_clock::now() - start;
    std::cout << length << '\n';
  }
  std::cerr << "seconds " << seconds.count() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string side = argc == 3 ? argv[1] : "";
  if (side != "4" && side != "5") throw std::runtime_error("usage: textbook_idastar 4|5 CACHE_DIR");
  side == "4" ? SolveAll<4>(argv[2]) : SolveAll<5>(argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
