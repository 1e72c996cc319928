// The first stage on a large board brings every tile near its home. It works in phases. In
// each, every thread finds the moves of one strip (strips.h).
#include <deque>
#include <ranges>

#include "engines/anytime/gather_evaluator.h"
#include "engines/anytime/stages.h"
#include "engines/anytime/strips.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/random.h"

namespace puzzle::anytime {
namespace {

// Returns the root mean square of the tiles' offsets along one axis.
double Spread(const Position& position) {
  const Size size = position.size;
  double squares = 0;
  for (int cell = 0; cell < size.cells(); ++cell) {
    const int dx = size.Column(position.cells[cell]) - size.Column(cell);
    const int dy = size.Row(position.cells[cell]) - size.Row(cell);
    squares += dx * dx + dy * dy;
  }
  return std::sqrt(squares / size.cells() / 2);
}

// Takes the blank to `target` by a shortest way.
void WalkBlank(PartialSolution& solution, int target) {
  const Size size = solution.size();
  while (solution.blank() != target) {
    const int rows = size.Row(target) - size.Row(solution.blank());
    solution.Slide(rows < 0                    ? Move::kUp
                   : rows > 0                  ? Move::kDown
                   : target < solution.blank() ? Move::kLeft
                                               : Move::kRight);
  }
}

// Gives all strips the width that the clock allows the first. If each chose its own, one could take
// ever more of the time. It is thread-safe if only one thread leads.
class SharedWidth {
 public:
  SharedWidth(Host host, const BeamBudget& budget)
      : controller_(host, budget.seconds, /*min_width=*/4), width_(budget.max_width) {}

  bool late() const { return late_; }

  int Width(bool leads, const Beam& beam, double levels) {
    if (!leads) return std::min<int>(width_, beam.max_width());
    const int width = controller_.Width(beam, levels);
    // Writing only what has changed spares the other threads' caches.
    if (width != width_) width_ = width;
    if (controller_.late()) late_ = true;
    return width;
  }

 private:
  WidthController controller_;
  alignas(64) std::atomic<int> width_;
  std::atomic<bool> late_ = false;
};

// Finds the moves of one strip in each phase. It is not thread-safe.
class StripWorker {
 public:
  // It touches only the `visits` of its strip's cells.
  StripWorker(Host host, Size size, std::span<float> visits, double turn_cost, int round_moves,
              SharedWidth& width, bool leads, const BeamBudget& budget)
      : visits_(visits),
        round_moves_(round_moves),
        width_(width),
        leads_(leads),
        evaluator_(host, size, visits, turn_cost),
        beam_(host, evaluator_, budget.max_width, budget.threads, Beam::Merging::kOn),
        memory_(host, size.cells() * sizeof(uint16_t)),
        moves_(host) {}

  const BudgetVector<Move>& moves() const { return moves_; }

  // Finds about `count` moves from the strip's entry, which end at or near its exit. About `levels`
  // are left to find in this phase and all later ones.
  void Run(const PartialSolution& solution, const Strip& strip, double spread, int count,
           double levels) {
    constexpr int kMovesPerStepToExit = 3;
    position_ = solution.position();
    std::swap(position_.cells[solution.blank()], position_.cells[strip.entry]);
    blank_ = strip.entry;
    moves_.clear();
    evaluator_.SetArea(strip.area, spread);
    const int rounds = std::max(1, count / round_moves_);
    bool goes_on = true;
    for (int i = 0; i < rounds && goes_on; ++i) {
      goes_on = RunRound(count / rounds, std::nullopt, levels);
    }
    const auto [width, height] = strip.area.size;
    if (goes_on && strip.exit) RunRound(kMovesPerStepToExit * (width + height), strip.exit, levels);
    FadeVisits(strip.area);
  }

 private:
  // Makes `count` moves, or fewer if they reach `exit`. Returns false if it had to stop.
  bool RunRound(int count, std::optional<int> exit, double levels) {
    evaluator_.Refresh(position_, beam_.depth(), exit);
    beam_.Start(position_);
    const BeamNode* at_exit = nullptr;
    bool goes_on = true;
    while (goes_on && at_exit == nullptr && beam_.depth() < count) {
      const double levels_left = levels - moves_.size() - beam_.depth();
      goes_on = beam_.Advance(width_.Width(leads_, beam_, levels_left)) && !width_.late();
      if (exit) at_exit = FindGoodNodeAt(*exit);
    }
    for (const Move move : beam_.MovesTo(at_exit != nullptr ? *at_exit : beam_.best())) {
      const int from = std::exchange(blank_, blank_ + position_.size.Step(move));
      std::swap(position_.cells[from], position_.cells[blank_]);
      ++visits_[blank_];
      moves_.push_back(move);
    }
    return goes_on;
  }

  const BeamNode* FindGoodNodeAt(int cell) const {
    const int index = evaluator_.grid().Index(cell);
    const int max_score = beam_.best().score + GatherEvaluator::kUnit / 2;
    for (const BeamNode& node : beam_.level()) {
      if (node.blank == index && node.score <= max_score) return &node;
    }
    return nullptr;
  }

  void FadeVisits(const Rectangle& area) {
    constexpr float kDecay = 0.05F;  // They fade by this share in one move for each cell.
    const float kept = std::exp(-kDecay * moves_.size() / area.size.cells());
    for (int local = 0; local < area.size.cells(); ++local) {
      visits_[area.Cell(position_.size, local)] *= kept;
    }
  }

  const std::span<float> visits_;
  const int round_moves_;
  SharedWidth& width_;
  const bool leads_;
  GatherEvaluator evaluator_;
  Beam beam_;
  Reservation memory_;  // This is for the position.
  Position position_;   // Only its strip is up to date.
  int blank_ = 0;
  BudgetVector<Move> moves_;
};

// A high cost gives the fewest slides, but takes more moves, and so more time even at the least
// width. The figures are from uniform boards of 20x20 to 100x100.
double TurnCost(Metric metric, double seconds, int distance) {
  constexpr double kLeast = 0.5, kBest = 2.5, kSecondsPerDistanceAndCost = 2.2e-6;
  if (metric == Metric::kTiles) return 0;
  return std::clamp(seconds / (kSecondsPerDistanceAndCost * (distance + 1)), kLeast, kBest);
}

// A round starts from one node and fresh costs. In a long one the blank gets trapped, so it is long
// only if those costs would otherwise take half of the time.
int RoundMoves(int cells, double seconds_per_move) {
  constexpr double kFewest = 280, kMost = 400, kSecondsToRefreshCell = 3e-8;
  const double moves = 2 * kSecondsToRefreshCell * cells / std::max(seconds_per_move, 1e-9);
  return static_cast<int>(std::clamp(moves, kFewest, kMost));
}

// Returns how many strips to gather in: 1 if one beam is wide enough to split between the threads.
int StripCount(Host host, Size size, const BeamBudget& budget, double levels) {
  constexpr double kSecondsPerNode = 1.4e-7;
  // Each cut costs moves, since the blank works badly beside a wall. So strips are this wide,
  // unless the time is too short for that.
  constexpr int kAmpleStripWidth = 25;
  const double width =
      std::min<double>(budget.max_width, budget.seconds / levels / kSecondsPerNode);
  if (width >= kMinWidthToSplit) return 1;
  const int side = std::max(size.width, size.height);
  const int most = side / kMinStripWidth;
  const int needed = static_cast<int>(
      std::min<double>(std::ceil(kMinWidthForOneThread / std::max(width, 1.0)), most));
  int count = std::clamp(std::max(needed, side / kAmpleStripWidth), 1, budget.threads);
  while (count > 1 && !Reservation(host).TryResize(count * StageBytes(size, budget.max_width)))
    --count;
  return count;
}

// Tells when the tiles have stopped getting nearer to their homes.
class StallDetector {
 public:
  // `time` counts the moves for each cell.
  bool HasStalled(double spread, double time) {
    constexpr double kMinGain = 0.05;  // The spread usually falls by 0.4 in a unit of time.
    constexpr double kPatience = 10;   // Tiles in a regular pattern must be stirred for a while.
    if (spread < least_spread_ - kMinGain * (time - gained_at_)) {
      least_spread_ = spread;
      gained_at_ = time;
    }
    return time - gained_at_ > kPatience;
  }

 private:
  double least_spread_ = INFINITY, gained_at_ = 0;
};

}  // namespace

void Gather(Host host, PartialSolution& solution, const BeamBudget& budget, uint64_t seed) {
  constexpr double kNearDistance = 2.3;  // From this mean distance on, sweeping is cheaper.
  constexpr double kLevelsPerDistance = 1.35, kLevelsPerTurnCost = 0.4;
  constexpr int kLastPhases = 3;
  const Size size = solution.size();
  const int cells = size.cells();
  const int distance = ManhattanDistance(solution.position());
  const double turn_cost = TurnCost(solution.metric(), budget.seconds, distance);
  const auto levels_left = [&] {
    return (kLevelsPerDistance + kLevelsPerTurnCost * turn_cost) *
           (ManhattanDistance(solution.position()) - kNearDistance * cells);
  };
  double levels = levels_left();
  if (levels <= 0) return;

  Random random(seed);
  BudgetVector<float> visits(cells, host);
  for (float& count : visits) count = random.Below(2);
  const int count = StripCount(host, size, budget, levels);
  const BeamBudget strip_budget{budget.max_width, budget.seconds, count > 1 ? 1 : budget.threads};
  SharedWidth width(host, budget);
  std::deque<StripWorker> workers;
  const int round_moves = RoundMoves(cells / count, count * budget.seconds / levels);
  for (int i = 0; i < count; ++i) {
    workers.emplace_back(host, size, visits, turn_cost, round_moves, width, /*leads=*/i == 0,
                         strip_budget);
  }

  StallDetector detector;
  for (int phase = 0; levels > 0 && !width.late(); ++phase) {
    const double spread = Spread(solution.position());
    if (detector.HasStalled(spread, 1.0 * solution.length() / cells)) return;
    // Strips leave some regions behind, where the sweep would stall. So the last phases have one.
    const double last_levels = std::min<double>(levels, kLastPhases * cells);
    const int sharing = levels > last_levels ? count : 1;
    const std::vector strips = StripsOfPhase(phase, size, solution.blank(), sharing, random);
    // A phase has a move for each cell. Some time is kept in case the last ones gain less.
    const int moves = std::min<int>(cells, levels + size.width + size.height);
    const double levels_each = (levels - last_levels) / count + last_levels + cells / 4.0;
    const auto run = [&](size_t i, int /*worker*/) {
      workers[i].Run(solution, strips[i], spread, moves / sharing, levels_each);
    };
    WalkBlank(solution, strips.front().entry);
    sharing > 1 ? host.ParallelFor(sharing, run) : run(0, 0);
    if (!host.Poll()) return;
    for (const auto& [strip, worker] : std::views::zip(strips, workers)) {
      WalkBlank(solution, strip.entry);
      solution.SlideAll(worker.moves());
      if (strip.exit) WalkBlank(solution, *strip.exit);
    }
    levels = levels_left();
  }
}

}  // namespace puzzle::anytime
