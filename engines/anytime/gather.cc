// The first stage on a large board brings every tile near its home. It works in rounds of a fixed
// number of moves, and in each round a beam minimises
//
//   kUnit * sum over tiles of (dx^2 + dy^2)                               tiles go towards home
//     + drift(blank)                                                      (1)
//     + kAttraction * scale * |blank - attractor|^2                       (2)
//     + kRevisitCost * scale * sum over the round's moves of visits(cell) (3)
//     + turn cost * scale * the round's turns                             in slides only
//
// where `scale` is what a typical move changes in the first line. With that line alone the blank
// gets trapped. At an edge all tiles want to go inward, so leaving the edge looks costly: (1)
// cancels the mean pull of each row and column. Where the blank has sorted the tiles, every way out
// looks costly too: (2) draws it to a point that bounces across the board, and (3) keeps it off the
// cells that it has lately entered most often.
#include "engines/anytime/stages.h"

namespace puzzle::anytime {
namespace {

constexpr int kUnit = 64;  // A tile that is one step from home costs this much.
constexpr double kAttraction = 0.02, kRevisitCost = 0.15;
// Visit counts fade by this share in as many moves as there are cells, up to a limit for a round.
constexpr double kVisitDecay = 0.1, kMaxVisitDecay = 0.5;
// The attractor crosses these shares of the board in width + height moves. Their ratio is far from
// any simple fraction, so it covers the board evenly.
constexpr double kSpeedAcross = 0.70711, kSpeedDown = 0.61803;

// Returns the attractor's place along a side after `steps` steps. It turns one step past each edge.
int Bounce(double steps, int side) {
  const double span = side + 2;
  const double place = std::fmod(steps, 2 * span);
  return std::clamp(static_cast<int>(std::min(place, 2 * span - place)) - 1, 0, side - 1);
}

// Returns the drift term at each place along one axis, given the mean offset of the tiles there.
std::array<int, kMaxSide> Drift(const std::array<double, kMaxSide>& offsets) {
  std::array<int, kMaxSide> costs{};
  for (size_t i = 1; i < costs.size(); ++i) {
    costs[i] = costs[i - 1] - static_cast<int>(kUnit * (offsets[i - 1] + offsets[i]));
  }
  return costs;
}

// A node's progress is its depth in the round.
class GatherEvaluator : public Evaluator {
 public:
  GatherEvaluator(Host host, Size size)
      : Evaluator(host, size, 0, [](int x, int y) { return kUnit * (x * x + y * y); }),
        visits_(size.cells(), host),
        cell_costs_(grid().indices(), host),
        attractors_(host) {}

  // Sets the costs for the next `moves` moves, and returns the mean square of the tiles' offsets.
  double PlanRound(const Position& position, int moves, double turn_cost) {
    const Size size = position.size;
    std::array<double, kMaxSide> columns{}, rows{};
    double squares = 0;
    for (int cell = 0; cell < size.cells(); ++cell) {
      const double dx = size.Column(position.cells[cell]) - size.Column(cell);
      const double dy = size.Row(position.cells[cell]) - size.Row(cell);
      columns[size.Column(cell)] += dx / size.height;
      rows[size.Row(cell)] += dy / size.width;
      squares += dx * dx + dy * dy;
    }
    const double scale = 2 * kUnit * std::sqrt(squares / size.cells() / 2);
    const std::array by_column = Drift(columns), by_row = Drift(rows);
    for (int cell = 0; cell < size.cells(); ++cell) {
      visits_[cell] *= 1 - std::min(kVisitDecay * moves / size.cells(), kMaxVisitDecay);
      cell_costs_[grid().Index(cell)] = {by_column[size.Column(cell)] + by_row[size.Row(cell)],
                                         static_cast<int>(kRevisitCost * scale * visits_[cell])};
    }
    attraction_ = static_cast<int>(kAttraction * scale) + 1;
    set_turn_cost(static_cast<int>(turn_cost * scale));
    attractors_.clear();
    for (int64_t move = moves_made_; move <= moves_made_ + moves; ++move) {
      const double time = static_cast<double>(move) / (size.width + size.height);
      const int row = Bounce(time * kSpeedDown * size.height, size.height);
      const int column = Bounce(time * kSpeedAcross * size.width, size.width);
      attractors_.push_back(grid().Index(row * size.width + column));
    }
    return squares / size.cells();
  }

  // Notes that the blank has moved to `cell`.
  void Visit(int cell) {
    ++visits_[cell];
    ++moves_made_;
  }

 private:
  struct CellCosts {
    int drift, revisit;
  };

  // Returns terms (1) and (2).
  int BlankCost(int blank, int depth) const {
    const TileOffset& gap = grid().Offset(attractors_[depth] - blank);
    return cell_costs_[blank].drift + attraction_ * (gap.dx * gap.dx + gap.dy * gap.dy);
  }

  void Score(const BeamNode& parent, const PaddedBoard& board,
             std::span<BeamNode> children) const override {
    const int before = BlankCost(board.blank(), parent.progress);
    for (BeamNode& child : children) {
      const int next = board.blank() + grid().Step(MoveAt(child.recent, 0));
      child.progress = parent.progress + 1;
      child.score += BlankCost(next, child.progress) - before + cell_costs_[next].revisit;
    }
  }

  BudgetVector<double> visits_;
  BudgetVector<CellCosts> cell_costs_;
  BudgetVector<int> attractors_;  // It holds the attractor's index for each depth of the round.
  int attraction_ = 0;
  int64_t moves_made_ = 0;
};

// A high cost gives the fewest slides, but takes more moves, and so more time even at the least
// width. The figures are from uniform boards of 20x20 to 100x100.
double TurnCost(Metric metric, double seconds, int distance) {
  constexpr double kLeast = 0.5, kBest = 2.5, kSecondsPerDistanceAndCost = 2.2e-6;
  if (metric == Metric::kTiles) return 0;
  return std::clamp(seconds / (kSecondsPerDistanceAndCost * (distance + 1)), kLeast, kBest);
}

}  // namespace

void Gather(Host host, PartialSolution& solution, const BeamBudget& budget) {
  constexpr double kNearDistance = 2.5;  // From this mean distance on, sweeping is cheaper.
  constexpr double kMinGain = 0.1;       // A round must gain this share of what is usual.
  constexpr double kLevelsPerDistance = 1.5, kLevelsPerTurnCost = 0.4;
  constexpr int kRoundLength = 5;  // A round has this many times width + height moves.
  constexpr int kPatience = 4;     // It gives up after about this many moves a cell without a gain.
  const int cells = solution.size().cells();
  const int target = static_cast<int>(kNearDistance * cells);
  const int round_moves = kRoundLength * (solution.size().width + solution.size().height);
  const int patience = kPatience * (cells + round_moves);
  WidthController controller(host, budget.seconds);
  GatherEvaluator evaluator(host, solution.size());
  Beam beam(host, evaluator, budget.max_width, budget.threads);

  int distance = evaluator.Root(solution.position()).distance;
  const double turn_cost = TurnCost(solution.metric(), budget.seconds, distance);
  double least_square = INFINITY;
  int idle_moves = 0;
  while (distance > target && idle_moves < patience && !controller.late() && host.Poll()) {
    const double square = evaluator.PlanRound(solution.position(), round_moves, turn_cost);
    const bool gained = square < least_square - kMinGain * std::sqrt(square) * round_moves / cells;
    idle_moves = gained ? 0 : idle_moves + round_moves;
    if (gained) least_square = square;
    beam.Start(solution.position());
    while (beam.depth() < round_moves && beam.best().distance > target) {
      const double levels =
          (kLevelsPerDistance + kLevelsPerTurnCost * turn_cost) * (beam.best().distance - target) +
          cells;
      if (!beam.Advance(controller.Width(beam, levels))) break;
    }
    for (const Move move : beam.MovesTo(beam.best())) {
      solution.Slide(move);
      evaluator.Visit(solution.blank());
    }
    distance = beam.best().distance;
  }
}

}  // namespace puzzle::anytime
