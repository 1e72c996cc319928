// A beam minimises the sum of the tiles' squared offsets, so the blank picks, among the tiles
// around it, those that most want to move. Left to itself, though, the blank gets trapped:
//   - At an edge all tiles want to go inward, so leaving the edge looks costly. A cost on the
//     blank's own cell cancels the mean pull of each row and column.
//   - Where it has sorted the tiles, every way out looks costly. So a lure that bounces across the
//     board drags it along, and a toll keeps it off the cells that it has used most.
#include "engines/anytime/gather.h"

#include <cmath>

#include "engines/anytime/beam.h"

namespace puzzle {
namespace {

constexpr int kUnit = 64;  // The cost of a tile that is one step from home.

// Where the lure is along a side after `way` steps. It turns one step past each edge.
int Bounce(double way, int side) {
  const double span = side + 2;
  const double place = std::fmod(way, 2 * span);
  return std::clamp(static_cast<int>(std::min(place, 2 * span - place)) - 1, 0, side - 1);
}

// The blank's cost at each place along one axis, given the mean offset of the tiles there.
std::vector<int> CancelPull(const std::vector<double>& offsets) {
  std::vector<int> costs(offsets.size());
  for (size_t i = 1; i < costs.size(); ++i) {
    costs[i] = costs[i - 1] - static_cast<int>(kUnit * (offsets[i - 1] + offsets[i]));
  }
  return costs;
}

// A node's progress is its depth in the leg.
class GatherRanking : public Ranking {
 public:
  explicit GatherRanking(Size size)
      : Ranking(size, [](int x, int y) { return kUnit * (x * x + y * y); }),
        heat_(size.cells()),
        spots_(layout().spots()) {}

  // Sets the costs for the next `moves` moves from `position`.
  void PlanLeg(const Position& position, int moves) {
    const Size size = position.size;
    std::vector<double> columns(size.width), rows(size.height);
    double squares = 0;
    for (int cell = 0; cell < size.cells(); ++cell) {
      const double dx = size.Column(position.cells[cell]) - size.Column(cell);
      const double dy = size.Row(position.cells[cell]) - size.Row(cell);
      columns[size.Column(cell)] += dx / size.height;
      rows[size.Row(cell)] += dy / size.width;
      squares += dx * dx + dy * dy;
    }
    spread_ = squares / size.cells();
    // What a typical move changes, which the lure and the toll must keep in proportion to.
    const double typical = 2 * kUnit * std::sqrt(spread_ / 2);
    const std::vector<int> by_column = CancelPull(columns), by_row = CancelPull(rows);
    for (int cell = 0; cell < size.cells(); ++cell) {
      heat_[cell] *= 1 - std::min(kCooling * moves / size.cells(), 0.5);
      spots_[layout().Spot(cell)] = {by_column[size.Column(cell)] + by_row[size.Row(cell)],
                                     static_cast<int>(kToll * typical * heat_[cell])};
    }
    spring_ = static_cast<int>(kSpring * typical) + 1;
    lures_.clear();
    for (int64_t time = time_; time <= time_ + moves; ++time) {
      const double laps = static_cast<double>(time) / (size.width + size.height);
      const int row = Bounce(laps * kDownSpeed * size.height, size.height);
      const int column = Bounce(laps * kAcrossSpeed * size.width, size.width);
      lures_.push_back(layout().Spot(row * size.width + column));
    }
  }

  // The mean square of the tiles' offsets when the leg was planned.
  double spread() const { return spread_; }

  // Notes that the blank has moved to `cell`.
  void Visit(int cell) {
    ++heat_[cell];
    ++time_;
  }

 private:
  static constexpr double kToll = 0.15;    // For each recent visit.
  static constexpr double kSpring = 0.02;  // For the square of the distance to the lure.
  static constexpr double kCooling = 0.1;  // In as many moves as there are cells.
  // Sides crossed in width + height moves. Their ratio is far from any simple one, so the lure
  // covers the board evenly.
  static constexpr double kAcrossSpeed = 0.70711;
  static constexpr double kDownSpeed = 0.61803;

  struct Spot {
    int cost;  // While the blank is here.
    int toll;  // Each time that it comes.
  };

  int BlankCost(int spot, int depth) const {
    const Occupant& gap = layout().TileWith(lures_[depth] - spot);
    return spots_[spot].cost + spring_ * (gap.dx * gap.dx + gap.dy * gap.dy);
  }

  void Score(const Node& parent, const Field& field, std::span<Node> children) const override {
    const int before = BlankCost(field.blank(), parent.progress);
    for (Node& child : children) {
      const int next = field.blank() + layout().Step(MoveAt(child.path, 0));
      child.progress = parent.progress + 1;
      child.score += BlankCost(next, child.progress) - before + spots_[next].toll;
    }
  }

  std::vector<double> heat_;  // By cell: recent visits.
  std::vector<Spot> spots_;
  std::vector<int> lures_;  // Spots, by depth.
  double spread_ = 0;
  int spring_ = 0;
  int64_t time_ = 0;
};

}  // namespace

void Gather(Host host, Trail& trail, const Allowance& allowance) {
  const int cells = trail.size().cells();
  const int near = 5 * cells / 2;  // From here on, a sweep is cheaper.
  const int leg = 5 * (trail.size().width + trail.size().height);
  Pace pace(allowance.seconds);
  GatherRanking ranking(trail.size());
  Beam beam(host, ranking, allowance.width, allowance.threads);

  int distance = ranking.Root(trail.position()).distance;
  double record = INFINITY;
  int idle_moves = 0;
  while (distance > near && idle_moves < 4 * (cells + leg) && !pace.late() && host.Poll()) {
    ranking.PlanLeg(trail.position(), leg);
    // On random tiles a leg gains ten times this.
    const bool paid = ranking.spread() < record - 0.1 * std::sqrt(ranking.spread()) * leg / cells;
    idle_moves = paid ? 0 : idle_moves + leg;
    if (paid) record = ranking.spread();
    beam.Start(trail.position());
    while (beam.depth() < leg && beam.best().distance > near) {
      const double levels = 1.5 * (beam.best().distance - near) + cells;
      if (!beam.Step(pace.Width(beam, levels))) break;
    }
    for (const Move move : beam.MovesTo(beam.best())) {
      trail.Slide(move);
      ranking.Visit(trail.blank());
    }
    distance = beam.best().distance;
  }
}

}  // namespace puzzle
