#include "engines/anytime/beam.h"

#include <absl/container/inlined_vector.h>

#include <bit>
#include <ranges>

namespace puzzle::anytime {
namespace {

constexpr int kBlockMoves = 32;
constexpr size_t kChunk = 1024;  // One task handles this many nodes of a level.
constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // Multiplying by it mixes bits upward.
constexpr int kNodesPerPoll = 2048;
constexpr int kWholeShare = 1 << 16;  // A Selection's share is a fraction of this.

// A node has up to three children. The few extra slots hold the root's fourth, and sampling errors.
size_t LevelCapacity(int max_width) { return 3 * static_cast<size_t>(max_width) + 16; }

// Even a narrow beam must remember many levels, or it runs in circles.
size_t SeenSlots(int max_width) {
  constexpr size_t kMinSlots = 1 << 13;
  return std::max(kMinSlots, 2 * std::bit_ceil(LevelCapacity(max_width)));
}

constexpr uint64_t kFreeSlot = UINT64_MAX;
// Wider levels are not merged, since that takes one thread and does not poll.
constexpr int kMaxWidthToMerge = 8192;
size_t MergeSlots(int width, Beam::Merging merging) {
  const size_t nodes = LevelCapacity(std::min(width, kMaxWidthToMerge));
  return merging == Beam::Merging::kOn ? 4 * std::bit_ceil(nodes) : 0;
}

size_t ChildrenPerChunk(int width) { return 3 * std::min(kChunk, LevelCapacity(width)) + 1; }

// A beam whose levels fit one chunk has no use for more threads.
int WorkerCount(int width, int threads) { return LevelCapacity(width) > kChunk ? threads : 1; }

// A node's path is some whole blocks, followed by up to 63 moves that only the node holds.
int BlockCount(int depth) { return std::max(depth / kBlockMoves - 1, 0); }
int RecentCount(int depth) { return depth - kBlockMoves * BlockCount(depth); }

int BitWidth(PackedMoves bits) {
  const auto high = static_cast<uint64_t>(bits >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(bits));
}

// Orders nodes by score, but puts a solved one first.
int SortKey(const BeamNode& node) { return node.distance == 0 ? INT_MIN : node.score; }

// Returns a width up to `max_width` that fits the host's memory, with a quarter more for its paths.
int FittingWidth(Host host, const PaddedGrid& grid, int max_width, int threads,
                 Beam::Merging merging) {
  for (int width = max_width; width > 0; width = width * 3 / 4) {
    const size_t worker =
        2 * grid.indices() * sizeof(TileOffset) + ChildrenPerChunk(width) * sizeof(BeamNode);
    const size_t bytes = Beam::Bytes(width, merging) + WorkerCount(width, threads) * worker;
    if (Reservation(host).TryResize(bytes + bytes / 4)) return width;
  }
  throw std::bad_alloc();
}

// Moves the older half of each child's recent moves into a block. Neighbours often share one.
void SpillMoves(std::span<BeamNode> children, auto& blocks) {
  const PathBlock* last = nullptr;
  for (BeamNode& child : children) {
    const auto moves = static_cast<uint64_t>(child.recent >> 2 * kBlockMoves);
    if (last == nullptr || last->parent != child.older || last->moves != moves) {
      last = &blocks.emplace_back(PathBlock{child.older, moves});
    }
    child.older = last;
  }
}

}  // namespace

size_t Beam::Bytes(int max_width, Merging merging) {
  return BudgetAllocator<uint64_t>::Footprint(MergeSlots(max_width, merging)) +
         Pages::Footprint(2 * LevelCapacity(max_width) * sizeof(BeamNode)) +
         Pages::Footprint(SeenSlots(max_width) * sizeof(uint32_t));
}

Beam::Beam(Host host, const Evaluator& evaluator, int max_width, int threads, Merging merging)
    : host_(host),
      evaluator_(evaluator),
      workers_(host),
      max_width_(FittingWidth(host, evaluator.grid(), max_width, threads, merging)),
      nodes_(host, 2 * LevelCapacity(max_width_)),
      seen_(host, SeenSlots(max_width_)),
      merge_slots_(MergeSlots(max_width_, merging), kFreeSlot, host),
      level_(nodes_.data()),
      next_(level_ + LevelCapacity(max_width_)) {
  workers_.reserve(WorkerCount(max_width_, threads));
  while (std::ssize(workers_) < WorkerCount(max_width_, threads)) {
    workers_.push_back({PaddedBoard(evaluator.grid()),
                        BudgetVector<BeamNode>(ChildrenPerChunk(max_width_), host),
                        decltype(Worker::blocks)(host)});
    host.Poll();
  }
  // The first levels would touch all of the table's huge pages between two polls, so do it now.
  constexpr size_t kSlotsPerPage = Pages::kHuge / sizeof(uint32_t);
  for (size_t slot = 0; slot < SeenSlots(max_width_) && !stopped_; slot += kSlotsPerPage) {
    seen_[slot] = 0;
    stopped_ = !host.Poll();
  }
}

void Beam::Start(const Position& position) {
  for (Worker& worker : workers_) {
    worker.board.Load(position);
    worker.older = nullptr;
    worker.depth = 0;
    worker.blocks.clear();
    host_.Poll();
  }
  best_ = evaluator_.Root(position);
  // A new hash for the root shifts all hashes, so `seen_` need not be cleared.
  best_.hash = ++starts_ * kGoldenRatio;
  level_[0] = best_;
  count_ = 1;
  depth_ = 0;
  truncated_ = false;
}

bool Beam::Advance(int width, int bound) {
  if (stopped_) return false;

  // Step 1: select the nodes to expand.
  const Selection selection = Select(width);
  truncated_ |= selection.all_below != INT_MAX;

  // Step 2: make their children.
  next_count_.store(0, std::memory_order_relaxed);
  for (Worker& worker : workers_) worker.best = {.score = INT_MAX, .distance = 1};
  const size_t chunks = (count_ + kChunk - 1) / kChunk;
  const auto expand = [&](size_t chunk, int worker) {
    ExpandChunk(chunk, selection, bound, workers_[worker]);
  };
  if (chunks > 1 && workers_.size() > 1) {
    host_.ParallelFor(chunks, expand);
    if (!host_.Poll()) return false;
  } else {
    for (size_t chunk = 0; chunk < chunks && !stopped_; ++chunk) expand(chunk, 0);
  }
  if (stopped_ || next_count_ == 0) return false;

  // Step 3: make the children the level.
  count_ = std::min<size_t>(next_count_, LevelCapacity(max_width_));
  std::swap(level_, next_);
  const auto key = [](const Worker& worker) { return SortKey(worker.best); };
  best_ = std::ranges::min_element(workers_, {}, key)->best;
  ++depth_;
  const bool merges = !merge_slots_.empty() && width <= kMaxWidthToMerge;
  if (merges && count_ > static_cast<size_t>(width)) Merge(width);
  return true;
}

BudgetVector<Move> Beam::MovesTo(const BeamNode& node) const {
  BudgetVector<Move> moves(depth_, host_);
  auto move = moves.rbegin();
  for (int age = 0; age < RecentCount(depth_); ++age) *move++ = MoveAt(node.recent, age);
  for (const PathBlock* block = node.older; block != nullptr; block = block->parent) {
    for (int age = 0; age < kBlockMoves; ++age) *move++ = MoveAt(block->moves, age);
  }
  return moves;
}

// Estimates, from a histogram of a sample, the score that `width` nodes are below.
Beam::Selection Beam::Select(int width) const {
  if (count_ <= static_cast<size_t>(width)) return {};
  constexpr size_t kSampleSize = 2048;
  constexpr int kBins = 64;
  const size_t stride = count_ / kSampleSize + 1;
  int worst = best_.score;
  for (size_t i = 0; i < count_; i += stride) worst = std::max(worst, level_[i].score);
  const int shift = std::bit_width(static_cast<unsigned>(worst - best_.score) / kBins);
  std::array<uint16_t, kBins> bins{};
  for (size_t i = 0; i < count_; i += stride) {
    ++bins[std::max(level_[i].score - best_.score, 0) >> shift];
  }
  int room = std::max<int>(1, width / stride);
  for (int bin = 0; bin < kBins; room -= bins[bin++]) {
    const int low = best_.score + (bin << shift);
    if (bins[bin] > room) return {low, low + (1 << shift), kWholeShare * room / bins[bin]};
  }
  return {};
}

// Nodes that share a slot by chance are merged too, which only narrows the beam a little.
void Beam::Merge(int width) {
  // A wider beam has room for more of the nodes that are alike, so they must share more moves.
  constexpr unsigned kWidthForOneSharedMove = 16;
  const int shared_moves = std::max<int>(std::bit_width(width / kWidthForOneSharedMove), 1);
  const uint64_t mask = (uint64_t{1} << 2 * shared_moves) - 1;
  const int shift = 64 - std::countr_zero(MergeSlots(std::min(width, max_width_), Merging::kOn));
  const auto slot = [&](const BeamNode& node) -> uint64_t& {
    const uint64_t key = (static_cast<uint64_t>(node.recent) & mask) << 16 | node.blank;
    return merge_slots_[key * kGoldenRatio >> shift];
  };
  // Each slot takes the least rank of its nodes. That node is kept, and frees the slot again.
  const auto rank = [&](size_t i) {
    return static_cast<uint64_t>(int64_t{SortKey(level_[i])} - INT_MIN) << 32 | i;
  };
  for (size_t i = 0; i < count_; ++i) slot(level_[i]) = std::min(slot(level_[i]), rank(i));
  size_t kept = 0;
  for (size_t i = 0; i < count_; ++i) {
    uint64_t& least = slot(level_[i]);
    const bool wins = least == rank(i);
    least |= kFreeSlot * wins;
    level_[kept] = level_[i];
    kept += wins;
  }
  truncated_ |= std::exchange(count_, kept) > kept;
}

// Takes back the newest `count` of `moves`.
inline void Beam::Undo(PaddedBoard& board, PackedMoves moves, int count) const {
  for (; count > 0; --count, moves >>= 2) board.Slide(-evaluator_.grid().Step(MoveAt(moves, 0)));
}

// Makes the newest `count` of `moves`.
inline void Beam::Redo(PaddedBoard& board, PackedMoves moves, int count) const {
  moves <<= (128 - 2 * count) % 128U;  // The first move to make is now in the highest bits.
  for (; count > 0; --count, moves <<= 2) board.Slide(evaluator_.grid().Step(MoveAt(moves, 63)));
}

// Takes a worker's board from the end of its last block to the end of `target`, by way of their
// common ancestor.
void Beam::SeekBlock(Worker& worker, const PathBlock* target) const {
  absl::InlinedVector<uint64_t, 16> ahead;
  for (int blocks = BlockCount(depth_); worker.older != target; target = target->parent, --blocks) {
    if (blocks <= BlockCount(worker.depth)) {
      Undo(worker.board, worker.older->moves, kBlockMoves);
      worker.older = worker.older->parent;
    }
    ahead.push_back(target->moves);
  }
  for (; !ahead.empty(); ahead.pop_back()) Redo(worker.board, ahead.back(), kBlockMoves);
}

// Takes a worker's board from a node of this level or an earlier one to `node`.
inline void Beam::Seek(Worker& worker, const BeamNode& node) const {
  if (worker.older == node.older) [[likely]] {
    // The oldest move in which the two paths differ is the highest bit of their XOR.
    const int lag = depth_ - worker.depth;
    const PackedMoves mask = (PackedMoves{1} << 2 * RecentCount(worker.depth)) - 1;
    const int differing = (BitWidth((worker.recent ^ node.recent >> 2 * lag) & mask) + 1) / 2;
    Undo(worker.board, worker.recent, differing);
    Redo(worker.board, node.recent, differing + lag);
  } else {
    Undo(worker.board, worker.recent, RecentCount(worker.depth));
    SeekBlock(worker, node.older);
    Redo(worker.board, node.recent, RecentCount(depth_));
  }
  worker.recent = node.recent;
  worker.older = node.older;
  worker.depth = depth_;
}

void Beam::ExpandChunk(size_t chunk, const Selection& selection, int bound, Worker& worker) {
  // Error diffusion selects a share of the borderline nodes: each adds the share to `error`, and is
  // selected if that carries. About half of all nodes pass, so a branch would be mispredicted.
  const auto [all_below, some_below, share] = selection;
  std::array<const BeamNode*, kChunk> parents;
  size_t count = 0;
  unsigned error = kWholeShare - 1;
  for (const BeamNode& node : level().subspan(chunk * kChunk) | std::views::take(kChunk)) {
    error += share * ((node.score >= all_below) & (node.score < some_below));
    parents[count] = &node;
    count += (node.score < all_below) | error / kWholeShare;
    error %= kWholeShare;
  }
  if (count == 0) return;

  BeamNode* end = worker.children.data();
  for (const BeamNode* parent : std::span(parents.data(), count)) {
    Seek(worker, *parent);
    end = evaluator_.Expand(*parent, worker.board, end);
  }
  const std::span children(worker.children.data(), end);
  if (BlockCount(depth_ + 1) > BlockCount(depth_)) SpillMoves(children, worker.blocks);
  Keep(children, bound, worker);

  worker.unreported_nodes += children.size();
  if (worker.unreported_nodes < kNodesPerPoll) return;
  if (!host_.Poll(std::exchange(worker.unreported_nodes, 0))) stopped_ = true;
}

// Appends to the next level those children that are new and within the bound.
void Beam::Keep(std::span<BeamNode> children, int bound, Worker& worker) {
  const int slot_shift = 64 - std::countr_zero(SeenSlots(max_width_));
  for (const BeamNode& child : children) __builtin_prefetch(&seen_[child.hash >> slot_shift], 1);
  std::array<BeamNode*, 3 * kChunk + 1> kept;
  size_t count = 0;
  const BeamNode* best = &worker.best;
  int best_key = SortKey(*best);
  for (BeamNode& child : children) {
    // A race between threads can only let a duplicate through.
    const std::atomic_ref slot(seen_[child.hash >> slot_shift]);
    const auto tag = static_cast<uint32_t>(child.hash >> 4);
    if (slot.load(std::memory_order_relaxed) == tag) continue;
    if (child.distance >= bound - depth_ - 1) continue;
    slot.store(tag, std::memory_order_relaxed);
    child.score -= best_.score;  // This keeps scores small however long the search is.
    kept[count++] = &child;
    best = SortKey(child) < best_key ? &child : best;
    best_key = std::min(best_key, SortKey(child));
  }
  worker.best = *best;
  const size_t first = next_count_.fetch_add(count, std::memory_order_relaxed);
  const size_t last = std::min(first + count, LevelCapacity(max_width_));
  for (size_t i = first; i < last; ++i) next_[i] = *kept[i - first];
}

}  // namespace puzzle::anytime
