#include "engines/anytime/beam.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>

namespace puzzle {
namespace {

constexpr int kLinkMoves = 32;
constexpr size_t kChunk = 1024;   // Nodes of a level in one task.
constexpr size_t kSample = 2048;  // Nodes that the cut is judged from.
constexpr int kNodesPerPoll = 2048;

size_t Capacity(int max_width) { return 3 * static_cast<size_t>(max_width) + 16; }

// A narrow beam must remember many levels, or it runs in circles.
size_t SeenSlots(int max_width) {
  return std::max<size_t>(1 << 13, 2 * std::bit_ceil(Capacity(max_width)));
}

size_t ChildrenPerChunk(int max_width) { return 3 * std::min(kChunk, Capacity(max_width)) + 1; }

// How many links a node of that depth has. The last 32 to 63 moves are in none.
int LinkCount(int depth) { return std::max(depth / kLinkMoves - 1, 0); }
int Unlinked(int depth) { return depth - kLinkMoves * LinkCount(depth); }

int BitWidth(Path path) {
  const auto high = static_cast<uint64_t>(path >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(path));
}

int Standing(const Node& node) { return node.distance == 0 ? INT_MIN : node.score; }

// Reserves the memory of the widest beam that fits, up to `max_width`, and returns its width.
int Reserve(Reservation& reservation, const Layout& layout, int max_width, int threads) {
  for (int width = max_width; width > 0; width = width * 3 / 4) {
    const size_t worker =
        2 * layout.spots() * sizeof(Occupant) + ChildrenPerChunk(width) * sizeof(Node);
    const size_t bytes =
        2 * Capacity(width) * sizeof(Node) + SeenSlots(width) * sizeof(uint32_t) + threads * worker;
    // Leaves room for the links.
    if (reservation.TryResize(bytes + bytes / 4) && reservation.TryResize(bytes)) return width;
  }
  throw std::bad_alloc();
}

}  // namespace

Beam::Beam(Host host, const Ranking& ranking, int max_width, int threads)
    : host_(host),
      ranking_(ranking),
      reservation_(host),
      max_width_(Reserve(reservation_, ranking.layout(), max_width, threads)),
      capacity_(Capacity(max_width_)),
      nodes_(2 * capacity_),
      seen_(SeenSlots(max_width_)),
      level_(nodes_.data),
      next_(level_ + capacity_) {
  workers_.reserve(threads);
  for (int worker = 0; worker < threads; ++worker) {
    workers_.emplace_back(host, ranking.layout(), ChildrenPerChunk(max_width_));
  }
  constexpr size_t kSlotsPerPoll = 1 << 18;
  for (size_t slot = 0; slot < seen_.size && !stopped_; slot += kSlotsPerPoll) {
    std::fill_n(seen_.data + slot, std::min(kSlotsPerPoll, seen_.size - slot), 0);
    stopped_ = !host.Poll();
  }
}

void Beam::Start(const Position& position) {
  for (Worker& worker : workers_) {
    worker.walker.field.Load(position);
    worker.walker.link = nullptr;
    worker.walker.depth = 0;
    worker.links = {};
    worker.link_memory.Resize(0);
  }
  best_ = ranking_.Root(position);
  // Shifting every hash forgets what earlier searches saw.
  best_.hash = ++starts_ * 0x9e3779b97f4a7c15;
  level_[0] = best_;
  count_ = 1;
  depth_ = 0;
  narrowed_ = false;
}

bool Beam::Step(int width, int bound) {
  if (stopped_) return false;

  // Step 1: choose the nodes that go on.
  const Cut cut = ChooseCut(width);
  narrowed_ |= cut.below != INT_MAX;

  // Step 2: make their children.
  next_count_.store(0, std::memory_order_relaxed);
  for (Worker& worker : workers_) {
    worker.best.score = INT_MAX;
    worker.best.distance = 1;
  }
  const size_t chunks = (count_ + kChunk - 1) / kChunk;
  if (chunks > 1 && workers_.size() > 1) {
    host_.ParallelFor(chunks, [&](size_t chunk, int worker) {
      ExpandChunk(chunk, cut, bound, workers_[worker]);
    });
    if (!host_.Poll()) return false;
  } else {
    for (size_t chunk = 0; chunk < chunks && !stopped_; ++chunk) {
      ExpandChunk(chunk, cut, bound, workers_[0]);
    }
  }
  if (stopped_ || next_count_ == 0) return false;

  // Step 3: make them the level.
  count_ = std::min<size_t>(next_count_, capacity_);
  std::swap(level_, next_);
  best_ = std::ranges::min_element(workers_, {}, [](const Worker& worker) {
            return Standing(worker.best);
          })->best;
  ++depth_;
  return true;
}

Moves Beam::MovesTo(const Node& node) const {
  Moves moves(depth_);
  auto move = moves.rbegin();
  for (int age = 0; age < Unlinked(depth_); ++age) *move++ = MoveAt(node.path, age);
  for (const Link* link = node.link; link != nullptr; link = link->before) {
    for (int age = 0; age < kLinkMoves; ++age) *move++ = MoveAt(link->moves, age);
  }
  return moves;
}

Beam::Cut Beam::ChooseCut(int width) const {
  Cut cut;
  if (count_ <= static_cast<size_t>(width)) return cut;

  // A histogram finds the score that `width` nodes are below.
  constexpr int kBins = 64;
  const size_t stride = count_ / kSample + 1;
  int worst = best_.score;
  for (size_t i = 0; i < count_; i += stride) worst = std::max(worst, level_[i].score);
  const int shift = std::bit_width(static_cast<unsigned>(worst - best_.score) / kBins);
  std::array<uint16_t, kBins> bins{};
  for (size_t i = 0; i < count_; i += stride) {
    ++bins[std::max(level_[i].score - best_.score, 0) >> shift];
  }
  int room = std::max<int>(1, width / stride);
  for (int bin = 0; bin < kBins; room -= bins[bin++]) {
    if (bins[bin] <= room) continue;
    cut.below = best_.score + (bin << shift);
    cut.edge = cut.below + (1 << shift);
    cut.share = 65536 * room / bins[bin];
    break;
  }
  return cut;
}

inline void Beam::Undo(Field& field, Path path, int count) const {
  for (int i = 0; i < count; ++i, path >>= 2) field.Slide(-ranking_.layout().Step(MoveAt(path, 0)));
}

inline void Beam::Redo(Field& field, Path path, int count) const {
  path <<= -2 * count & 127;
  for (int i = 0; i < count; ++i, path <<= 2) field.Slide(ranking_.layout().Step(MoveAt(path, 63)));
}

// Takes a field from the end of one chain of links to the end of another, which is no shorter.
void Beam::Cross(Field& field, const Link* from, int from_links, const Link* to,
                 int to_links) const {
  absl::InlinedVector<uint64_t, 16> ahead;
  for (; from != to; to = to->before, --to_links) {
    if (to_links <= from_links) {
      Undo(field, from->moves, kLinkMoves);
      from = from->before;
    }
    ahead.push_back(to->moves);
  }
  for (; !ahead.empty(); ahead.pop_back()) Redo(field, ahead.back(), kLinkMoves);
}

// Takes a walker from a node of any level so far to a node of this one.
inline void Beam::Walk(Walker& walker, const Node& node) const {
  if (walker.link == node.link) [[likely]] {
    const int lag = depth_ - walker.depth;
    const Path unlinked = (Path{1} << 2 * Unlinked(walker.depth)) - 1;
    const int apart = (BitWidth((walker.path ^ node.path >> 2 * lag) & unlinked) + 1) / 2;
    Undo(walker.field, walker.path, apart);
    Redo(walker.field, node.path, apart + lag);
  } else {
    Undo(walker.field, walker.path, Unlinked(walker.depth));
    Cross(walker.field, walker.link, LinkCount(walker.depth), node.link, LinkCount(depth_));
    Redo(walker.field, node.path, Unlinked(depth_));
  }
  walker.path = node.path;
  walker.link = node.link;
  walker.depth = depth_;
}

// Moves the older half of each full path into a link. Relatives are neighbours, and share one.
void Beam::Archive(std::span<Node> children, Worker& worker) {
  const Charge charge = [&](int64_t bytes) {
    worker.link_memory.Resize(worker.link_memory.bytes() + bytes);
  };
  const Link* last = nullptr;
  for (Node& child : children) {
    const auto moves = static_cast<uint64_t>(child.path >> 2 * kLinkMoves);
    if (last == nullptr || last->before != child.link || last->moves != moves) {
      last = &worker.links.Room(1, charge).emplace_back(Link{child.link, moves});
    }
    child.link = last;
  }
}

void Beam::ExpandChunk(size_t chunk, const Cut& cut, int bound, Worker& worker) {
  // Half of the nodes pass, so a branch here would be mispredicted.
  std::array<Node*, kChunk> parents;
  size_t count = 0;
  int credit = 65535;
  for (Node& node : std::span(level_ + chunk * kChunk, std::min(kChunk, count_ - chunk * kChunk))) {
    credit += cut.share * ((node.score >= cut.below) & (node.score < cut.edge));
    parents[count] = &node;
    count += (node.score < cut.below) | credit >> 16;
    credit &= 65535;
  }
  if (count == 0) return;

  Node* end = worker.children.data();
  for (Node* parent : std::span(parents.data(), count)) {
    Walk(worker.walker, *parent);
    end = ranking_.Expand(*parent, worker.walker.field, end);
  }
  if (LinkCount(depth_ + 1) > LinkCount(depth_)) Archive({worker.children.data(), end}, worker);
  Keep({worker.children.data(), end}, bound, worker);

  worker.unpolled += end - worker.children.data();
  if (worker.unpolled >= kNodesPerPoll && !host_.Poll(std::exchange(worker.unpolled, 0))) {
    stopped_ = true;
  }
}

// Appends to the next level those children that are new and within the bound.
void Beam::Keep(std::span<Node> children, int bound, Worker& worker) {
  const int slot_shift = 64 - std::countr_zero(seen_.size);
  for (const Node& child : children) __builtin_prefetch(&seen_.data[child.hash >> slot_shift], 1);
  std::array<Node*, 3 * kChunk + 1> kept;
  size_t count = 0;
  const Node* best = &worker.best;
  int standing = Standing(*best);
  for (Node& child : children) {
    // A race between threads only lets a duplicate through.
    const std::atomic_ref slot(seen_.data[child.hash >> slot_shift]);
    const auto tag = static_cast<uint32_t>(child.hash >> 4);
    if (slot.load(std::memory_order_relaxed) == tag) continue;
    if (child.distance >= bound - depth_ - 1) continue;
    slot.store(tag, std::memory_order_relaxed);
    child.score -= best_.score;  // Keeps scores small however long the search is.
    kept[count++] = &child;
    best = Standing(child) < standing ? &child : best;
    standing = std::min(standing, Standing(child));
  }
  worker.best = *best;
  const size_t first = next_count_.fetch_add(count, std::memory_order_relaxed);
  for (size_t i = 0; i < count && first + i < capacity_; ++i) next_[first + i] = *kept[i];
}

}  // namespace puzzle
