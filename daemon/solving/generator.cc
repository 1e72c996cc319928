#include "daemon/solving/generator.h"

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"
#include "daemon/solving/scramble.h"
#include "engines/flood/flood.h"

namespace puzzle::daemon {
namespace {

constexpr uint64_t kMaxDistinctBoards = 1'000'000;
// Breadth-first search can afford every position of a puzzle that has up to this many arrangements,
// as 5x2 has. On larger ones it visits at most this many, and this many more for each board wanted.
constexpr double kMaxListedArrangements = 3'628'800;
constexpr uint64_t kMaxListedBoards = 2048;
constexpr uint64_t kMaxListedPerBoard = 16;
// Past this many cells, no proof is in sight unless the walk to a board is nearly a shortest one.
constexpr int kMaxWanderingCells = 25;
// On such boards and past this length, one wasted move in the walk can put the proof out of reach.
constexpr int kMaxSearchedLength = 60;

// A length that no board exceeds, where one is known. The figures are from published exhaustive
// searches with the blank's home in a corner; another home adds at most the way from there. A goal
// with classes is no further away than its example.
std::optional<int> Diameter(const Position& goal, Metric metric) {
  static const std::map<Size, std::array<int, 2>> kDiameters = {
      {{4, 3}, {53, 33}}, {{5, 3}, {84, 44}},  {{4, 4}, {80, 43}},
      {{6, 2}, {80, 41}}, {{7, 2}, {108, 52}}, {{8, 2}, {140, 57}}};
  const auto known = kDiameters.find(goal.size);
  if (known == kDiameters.end()) return std::nullopt;
  const int diameter = known->second[static_cast<int>(metric)];
  if (goal.size == Size{4, 4} && metric == Metric::kTiles) return diameter;  // For every home.
  return diameter + goal.size.Distance(0, goal.blank_home);
}

const char* Unit(Metric metric) { return metric == Metric::kSlides ? "slides" : "moves"; }

Failure TooLong(Size size, Metric metric, int longest, int length) {
  return {kImpossibleLength,
          fmt::format("no {} board needs {} {}: none needs more than {}; ask for a shorter length",
                      size.ToString(), length, Unit(metric), longest),
          "length"};
}

}  // namespace

Generator::Generator(RequestContext& context, BoardSpec spec)
    : context_(context),
      spec_(std::move(spec)),
      example_(spec_.conditions.goal.Example()),
      solved_(ToPosition(example_, spec_.conditions.goal)),
      labelling_(example_, solved_),
      random_(spec_.seed) {
  const Size size = example_.size();
  if (size.cells() == 1) {
    throw Failure(kImpossibleLength, "a 1x1 board is always solved; ask for a larger size",
                  "width");
  }
  if (std::ranges::count(spec_.conditions.goal.cells(), Goal::kOpen) == size.cells()) {
    throw Failure(kImpossibleLength, "every board reaches a goal of only open cells", "goal");
  }
  if (!spec_.length) return;
  const int length = *spec_.length;
  if (length == 0) {
    throw Failure(kImpossibleLength, "only the goal needs 0 moves; ask for at least 1", "length");
  }
  const auto longest =
      Diameter(Canonicalize(example_, spec_.conditions.goal).position, spec_.conditions.metric);
  if (longest && length > *longest) throw TooLong(size, spec_.conditions.metric, *longest, length);
  if (spec_.count > kMaxDistinctBoards) {
    throw Failure(kInvalidField,
                  fmt::format("with a length, the count must be at most {}", kMaxDistinctBoards),
                  "count");
  }
  RequireProver(context.runtime().registry, spec_.conditions, example_);
  // A wandering walk ends about two ninths further from the goal than linear conflicts say.
  scramble_distance_ = size.cells() > kMaxWanderingCells ? length : length - length / 9 * 2;
}

std::optional<Board> Generator::Next() {
  if (made_ == spec_.count || limit_ != Limit::kNone) return std::nullopt;
  const RequestContext::Scope scope(context_, spec_.per_board);
  context_.Poll();
  limit_ = context_.Reached();
  if (limit_ != Limit::kNone) return std::nullopt;
  std::optional<Board> board;
  if (!spec_.length) {
    do {
      board = RandomBoard(spec_.conditions.goal, random_);
    } while (spec_.conditions.goal.IsReached(*board));
  } else {
    if (made_ == 0) DrawFromLayer();
    const bool has_features = FeaturesOf(solved_, spec_.conditions.metric) != 0;
    board = !drawn_.empty() ? std::move(drawn_[made_])
            : has_features  ? ClimbUntilExact()
                            : ScrambleUntilExact();
  }
  made_ += board.has_value();
  return board;
}

// Lists every board of the length by breadth-first search, and draws among them, unless there are
// far more boards to list than to make.
void Generator::DrawFromLayer() {
  using flood::Side;
  const Size size = example_.size();
  const int length = *spec_.length;
  const bool is_tiny = CountArrangements(solved_.cells) <= kMaxListedArrangements ||
                       std::min(size.width, size.height) == 1;
  const uint64_t most = is_tiny ? UINT64_MAX : kMaxListedBoards + kMaxListedPerBoard * spec_.count;
  const auto draw = [&](auto& layers) {
    for (int depth = 0; depth < length; ++depth) {
      if (layers.layer_size(Side::kGoal) == 0) return;  // The solved positions are too many.
      if (layers.boards_seen() > most || !layers.Grow(Side::kGoal)) return;
      if (layers.layer_size(Side::kGoal) == 0)
        throw TooLong(size, spec_.conditions.metric, depth, length);
    }
    const uint64_t positions = layers.layer_size(Side::kGoal);
    if (const double boards = positions * labelling_.Count(); boards < spec_.count) {
      throw Failure(kImpossibleLength,
                    fmt::format("the {} boards that need exactly {} {} number only {}; ask for "
                                "fewer",
                                size.ToString(), length, Unit(spec_.conditions.metric), boards),
                    "count");
    }
    memory_.Resize(spec_.count * StoredBytes(size));
    // A shuffle that stores only the places that it has changed. Once it has used each position,
    // the rest of the boards are other labellings.
    std::map<uint64_t, uint64_t> swapped;
    const auto at = [&](uint64_t i) { return swapped.contains(i) ? swapped[i] : i; };
    for (uint64_t i = 0; drawn_.size() < spec_.count && limit_ == Limit::kNone && context_.Poll();
         ++i) {
      const uint64_t pick =
          i < positions ? i + random_.Below(positions - i) : random_.Below(positions);
      Board board =
          labelling_.Apply(layers.BoardAt(Side::kGoal, i < positions ? at(pick) : pick), random_);
      if (positions >= spec_.count || Remember(board)) drawn_.push_back(std::move(board));
      const uint64_t displaced = at(i);
      swapped[pick] = displaced;
    }
  };
  try {
    const EngineCall call(context_);
    flood::WithFlood(Host(call.abi()), solved_, spec_.conditions.metric, /*from_start=*/false,
                     draw);
    if (limit_ == Limit::kNone) limit_ = context_.Reached();
  } catch (const std::bad_alloc&) {
    limit_ = Limit::kMemory;
  }
  if (limit_ != Limit::kNone) drawn_.clear();
}

// Scrambles candidates until one is new, and proves to have the length.
std::optional<Board> Generator::ScrambleUntilExact() {
  const int length = *spec_.length;
  const bool wander = size().cells() <= kMaxWanderingCells;
  while (limit_ == Limit::kNone) {
    Moves walk = Scramble(context_, solved_, scramble_distance_, wander, random_);
    if (!wander && length > kMaxSearchedLength && std::ssize(walk) != length) {
      walk = ScrambleOutwards(context_, solved_, length, random_).value_or(walk);
    }
    limit_ = context_.Reached();
    if (limit_ != Limit::kNone) break;
    Board board = example_;
    board.Replay(walk);
    if (recorded_.contains(board.tiles())) {
      // The boards at this distance may be used up.
      if (random_.Below(2) == 0)
        scramble_distance_ = std::max(scramble_distance_ - 2, 2 - length % 2);
    } else if (HasExactLength(board, std::ssize(walk)) && Remember(board)) {
      return board;
    }
  }
  return std::nullopt;
}

// If the board is too easy or too hard, the next candidate is scrambled further or less far.
bool Generator::HasExactLength(const Board& board, int walk_length) {
  const int length = *spec_.length;
  const Answer shorter = SolveWithin(context_, spec_.conditions, board, length - 2, 0);
  limit_ = shorter.limit;
  if (shorter.length() < length) scramble_distance_ = std::min(scramble_distance_ + 2, length);
  if (shorter.length() < length || limit_ != Limit::kNone) return false;
  if (walk_length <= length) return true;
  const Answer exact = SolveWithin(context_, spec_.conditions, board, length, length);
  limit_ = exact.limit;
  if (exact.length() > length)
    scramble_distance_ = std::max(scramble_distance_ - 2, 2 - length % 2);
  return exact.length() <= length;
}

// With features there is no good guess at a distance. So this walks at random from the goal, and
// has the distance proven after each move. It takes most moves back that lead towards the goal.
std::optional<Board> Generator::ClimbUntilExact() {
  constexpr int kOddsOfDescent = 8;
  const Conditions& conditions = spec_.conditions;
  Board board = labelling_.Apply(solved_.cells, random_);
  LeadBlankToAnEdge(board);
  for (int distance = 0; limit_ == Limit::kNone;) {
    std::vector<Push> pushes;
    ForEachPush(conditions.metric, size(), board.blank(),
                [&](Push push) { pushes.push_back(push); });
    const Push push = pushes[random_.Below(pushes.size())];
    board.Slide(push);
    context_.Poll();
    const Distance now = FindDistance(context_, conditions, board, OneMoveFrom(distance));
    limit_ = now.limit != Limit::kNone ? now.limit : context_.Reached();
    if (limit_ != Limit::kNone) break;
    if (now.upper == *spec_.length && Remember(board)) return board;
    const bool is_in_range = now.upper > 0 && now.upper <= *spec_.length;
    if (now.upper < distance ? random_.Below(kOddsOfDescent) == 0 : is_in_range) {
      distance = now.upper;
    } else {
      board.Slide(push.Reversed());
    }
  }
  return std::nullopt;
}

// Among open cells, moves leave a board solved. This takes the blank of a solved board towards a
// random cell that is not open, for as long as that holds.
void Generator::LeadBlankToAnEdge(Board& board) {
  const Goal& goal = spec_.conditions.goal;
  int target = 0;
  do {
    target = random_.Below(size().cells());
  } while (goal.cells()[target] == Goal::kOpen);
  while (goal.cells()[board.blank()] == Goal::kOpen) {
    const Move move = *std::ranges::find_if(kMoves, [&](Move each) {
      const int next = size().Neighbor(board.blank(), each);
      return next >= 0 && size().Distance(next, target) < size().Distance(board.blank(), target);
    });
    if (goal.cells()[size().Neighbor(board.blank(), move)] != Goal::kOpen) return;
    board.Slide(move);
  }
}

// Returns false if the board has been made before, or if there is no memory to remember it.
bool Generator::Remember(const Board& board) {
  if (recorded_.contains(board.tiles())) return false;
  if (!memory_.TryResize(memory_.bytes() + StoredBytes(size()))) limit_ = Limit::kMemory;
  return limit_ == Limit::kNone && recorded_.insert(board.tiles()).second;
}

}  // namespace puzzle::daemon
