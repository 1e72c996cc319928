#include "engines/anytime/best_solution.h"

#include <climits>

namespace puzzle::anytime {
namespace {

// A Board calls the blank 0, so the blank and piece 0 trade names.
Board AsBoard(const Position& position) {
  std::vector<uint32_t> tiles(position.cells.begin(), position.cells.end());
  std::iter_swap(std::ranges::find(tiles, 0), std::ranges::find(tiles, position.blank_home));
  return {position.size, tiles};
}

// Passes `moves`, or the moves that undo them, to `use` in small batches with a poll after each.
// It finishes even if the host says stop, so that a solution that was found is not lost.
void InBatches(Host host, std::span<const Move> moves, bool undo, const auto& use) {
  constexpr size_t kMovesPerPoll = 1 << 15;
  while (!moves.empty()) {
    const size_t count = std::min(kMovesPerPoll, moves.size());
    const std::span batch = undo ? moves.last(count) : moves.first(count);
    moves = undo ? moves.first(moves.size() - count) : moves.subspan(count);
    Moves copy(batch.begin(), batch.end());
    use(undo ? Reversed(std::move(copy)) : std::move(copy));
    host.Poll();
  }
}

}  // namespace

BestSolution::BestSolution(Host host, const Position& position, Metric metric, Moves moves)
    : host_(host),
      metric_(metric),
      start_(AsBoard(position)),
      goal_(AsBoard(SolvedPosition(position.size, position.blank_home))),
      memory_(host, moves.capacity()),
      moves_(std::move(moves)) {}

void BestSolution::SetFirst(std::span<const Move> moves) {
  memory_.Resize(moves.size());
  moves_.reserve(moves.size());
  InBatches(host_, moves, /*undo=*/false,
            [&](Moves batch) { moves_.insert(moves_.end(), batch.begin(), batch.end()); });
  host_.ReportSolution(moves_);
}

Segment BestSolution::Cut(size_t begin, size_t end, bool backward) const {
  return {begin, end, backward,
          Canonicalize(BoardAfter(backward ? end : begin), BoardAfter(backward ? begin : end))};
}

int BestSolution::Bound(const Segment& segment) const {
  if (metric_ == Metric::kSlides) return INT_MAX;
  const int outside = size() - (segment.end - segment.begin);
  return std::min<int>(host_.UpperBound(), size()) - outside;
}

bool BestSolution::Replace(const Segment& segment, std::span<const Move> moves) {
  const size_t old_size = segment.end - segment.begin;
  if (size() - old_size + moves.size() > kMaxMoves || !IsShorter(segment, moves)) return false;
  // Fewer slides may move more tiles.
  const size_t growth = moves.size() - std::min(moves.size(), old_size);
  if (size() + growth > moves_.capacity()) {
    memory_.Resize(size() + growth);
    moves_.reserve(size() + growth);
  }
  moves_.insert(moves_.begin() + segment.end, growth, Move::kUp);
  auto out = moves_.begin() + segment.begin;
  InBatches(host_, moves, segment.backward, [&](Moves batch) {
    segment.canonical.symmetry.Inverse().ApplyToEach(batch);
    out = std::ranges::copy(batch, out).out;
  });
  moves_.erase(out, moves_.begin() + segment.end + growth);
  host_.ReportSolution(moves_);
  return true;
}

bool BestSolution::IsShorter(const Segment& segment, std::span<const Move> moves) const {
  // A slide may go on across either end of the segment, so the moves beside it count too.
  const size_t begin = segment.begin - std::min<size_t>(segment.begin, 1);
  const size_t end = std::min(segment.end + 1, size());
  const std::span old(moves_.begin() + begin, moves_.begin() + end);
  Moves ends;
  if (!moves.empty()) ends = {moves.front(), moves.back()};
  const int inner = Length(metric_, moves) - Length(metric_, ends);
  if (segment.backward) ends = Reversed(std::move(ends));
  segment.canonical.symmetry.Inverse().ApplyToEach(ends);
  if (begin < segment.begin) ends.insert(ends.begin(), old.front());
  if (end > segment.end) ends.push_back(old.back());
  return inner + Length(metric_, ends) < Length(metric_, old);
}

// Replays from whichever end of the solution is nearer.
Board BestSolution::BoardAfter(size_t count) const {
  const bool from_goal = count >= size() / 2;
  const std::span moves(moves_);
  Board board = from_goal ? goal_ : start_;
  InBatches(host_, from_goal ? moves.subspan(count) : moves.first(count), from_goal,
            [&](Moves batch) { board.Replay(batch); });
  return board;
}

}  // namespace puzzle::anytime
