#include "engines/colouring/table_builder.h"

#include <atomic>
#include <bit>

#include "engines/api/memory.h"
#include "engines/colouring/kernel.h"

namespace puzzle::colouring {
namespace {

constexpr int kChildren = 1024;  // About this many are looked up together.
constexpr int kStride = kChildren + 3 * Batch::kPadding;
constexpr int kWords = Batch::kFirstPlane + kMaxPlanes;
constexpr uint32_t kWordsPerTask = 1 << 13;

// A breadth-first search on bitmaps. Each layer lies on one side, and finds the next on the other.
class Builder {
 public:
  Builder(const Colouring& colouring, Host host, uint32_t* table)
      : host_(host), graph_(colouring), table_(table) {}

  std::vector<uint64_t> Run() {
    MarkGoals();
    std::vector<uint64_t> layers;
    std::array<uint64_t, 2> unseen;
    for (const int side : {0, 1})
      unseen[side] = ranking_.sides[side].end - ranking_.sides[side].begin;
    const double total = unseen[0] + unseen[1];
    for (int side = 0; host_.Poll(); side = 1 - side) {
      const uint64_t layer = CountFresh(side);
      if (layer == 0) break;
      unseen[side] -= layer;
      // Once few nodes are left, it is quicker to ask of each whether it has a seen neighbour.
      if (unseen[1 - side] < layer) {
        ForEachRange(1 - side, std::bind_front(&Builder::Visit, this, /*pull=*/true));
      } else {
        ForEachRange(side, std::bind_front(&Builder::Visit, this, /*pull=*/false));
      }
      Settle(side, layers.size());
      layers.push_back(layer);
      host_.ReportProgress(1 - (unseen[0] + unseen[1]) / total);
    }
    return layers;
  }

 private:
  // Some words of the bitmaps, all of one side.
  struct Range {
    int side;
    uint32_t begin, end;
  };

  void ForEachRange(int side, const auto& use) {
    const uint32_t first = ranking_.sides[side].begin / 32;
    const uint32_t end = (ranking_.sides[side].end + 31) / 32;
    host_.ParallelFor((end - first + kWordsPerTask - 1) / kWordsPerTask, [&](uint64_t index, int) {
      const uint32_t begin = first + index * kWordsPerTask;
      use(Range{side, begin, std::min(begin + kWordsPerTask, end)});
      host_.Poll();
    });
  }

  // It may overwrite `entries`.
  void MarkSeen(std::span<uint32_t> entries) {
    uint32_t* const seen = seen_.data();
    if (host_.threads() == 1) {
      for (const uint32_t entry : entries) seen[entry / 32] |= 1u << entry % 32;
      return;
    }
    // An atomic write is slow, so those that are set already are left out first.
    size_t unset = 0;
    for (const uint32_t entry : entries) {
      entries[unset] = entry;
      unset += ~std::atomic_ref(seen[entry / 32]).load(std::memory_order_relaxed) >> entry % 32 & 1;
    }
    for (const uint32_t entry : entries.first(unset)) {
      std::atomic_ref(seen[entry / 32]).fetch_or(1u << entry % 32, std::memory_order_relaxed);
    }
  }

  void MarkGoals() {
    // The colours serve as the names of pieces here.
    const Colouring& colouring = graph_.colouring();
    Position pieces{colouring.size};
    for (int colour = 0; colour < colouring.colours; ++colour)
      pieces.cells.insert(pieces.cells.end(), colouring.counts[colour], colour);
    for (const Colour colour : std::span(colouring.goal).first(colouring.size.cells())) {
      pieces.goal.push_back(colour == Colouring::kOpen ? Position::kOpen : colour);
    }
    std::array<uint32_t, size_t{kWords} * Batch::kPadding> words{};
    std::array<uint32_t, Batch::kPadding> entry;
    const Batch goal{words.data(), Batch::kPadding, kWords, 1};
    constexpr int kGoalsPerPoll = 1024;
    int goals = 0;
    ForEachSolved(pieces, [&](const Position& solved) {
      ColourMap board{};
      std::ranges::copy(solved.cells, board.begin());
      const std::optional<Node> node = graph_.NodeOf(board, /*side=*/0);
      if (node && graph_.FindGoal(*node)) {
        goal.Set(0, graph_.planes(), *node);
        Locate(graph_, view_, /*side=*/0, goal, seen_.data(), entry.data());
        MarkSeen({entry.data(), 1});
      }
      return ++goals % kGoalsPerPoll != 0 || host_.Poll();
    });
  }

  uint32_t Fresh(uint32_t word) const { return seen_[word] & ~settled_[word]; }

  uint64_t CountFresh(int side) {
    std::atomic<uint64_t> total = 0;
    ForEachRange(side, [&](Range range) {
      uint64_t count = 0;
      for (uint32_t word = range.begin; word < range.end; ++word) {
        if (const uint32_t fresh = Fresh(word)) count += std::popcount(fresh);
      }
      total += count;
    });
    return total;
  }

  void Settle(int side, size_t distance) {
    ForEachRange(side, [&](Range range) {
      for (uint32_t word = range.begin; word < range.end && (distance & 2) != 0; ++word)
        table_[word] |= Fresh(word);
      std::copy(&seen_[range.begin], &seen_[range.end], &settled_[range.begin]);
    });
  }

  // Marks the unseen neighbours of the range's fresh nodes. With `pull`, it marks those of the
  // range's unseen nodes that have a seen neighbour.
  void Visit(bool pull, Range range) {
    std::array<uint32_t, size_t{kWords} * kStride> parent_words, child_words;
    std::array<uint32_t, kStride> entries;
    const int words = Batch::kFirstPlane + graph_.planes();
    Batch parents{parent_words.data(), kStride, words},
        children{child_words.data(), kStride, words};
    // On the other side the two bitmaps began alike, but other threads may be writing one.
    const uint32_t* known = (pull || host_.threads() == 1 ? seen_ : settled_).data();
    const auto flush = [&] {
      Unrank(graph_, ranking_, range.side, parents);
      Expand(graph_, range.side, parents, children);
      Locate(graph_, view_, 1 - range.side, children, known, entries.data());
      uint32_t* found = pull ? children.column(Batch::kTag) : entries.data();
      const int count = Select(known, pull, entries.data(), children.count, found);
      MarkSeen(std::span(found, count));
    };
    const int most = kChildren / graph_.side(range.side).steps.size() - 32;
    std::array<uint32_t, kWordsPerTask> chosen;
    const uint32_t count = range.end - range.begin;
    for (uint32_t i = 0; i < count; ++i)
      chosen[i] = pull ? ~seen_[range.begin + i] : Fresh(range.begin + i);
    // The last bits of a side stand for no node.
    if (const uint32_t end = ranking_.sides[range.side].end; 32 * range.end > end)
      chosen[count - 1] &= (1u << end % 32) - 1;
    constexpr uint32_t kBatchesPerPoll = 32;
    for (uint32_t i = 0, batches = 0; i < count;) {
      i += ListBits(&chosen[i], count - i, 32 * (range.begin + i), most, parents);
      flush();
      if (++batches % kBatchesPerPoll == 0 && !host_.Poll()) return;
    }
  }

  const Host host_;
  const Graph graph_;
  const Ranking ranking_{graph_};
  const View view_{ranking_, SameColours(), graph_.colouring().colours};
  uint32_t* const table_;
  // A node is fresh, and so in the last layer, while it is seen and not settled.
  const ZeroedArray<uint32_t> seen_{host_, ranking_.bytes() / 4};
  const ZeroedArray<uint32_t> settled_{host_, ranking_.bytes() / 4};
};

}  // namespace

std::vector<uint64_t> FillTable(const Colouring& colouring, Host host, uint32_t* table) {
  return Builder(colouring, host, table).Run();
}

}  // namespace puzzle::colouring
