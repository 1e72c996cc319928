#include "engines/colouring/solver.h"

#include "engines/colouring/catalog.h"
#include "engines/colouring/iteration.h"

namespace puzzle::colouring {
namespace {

// One ending of the problem, with its tables.
struct Part {
  Ending ending;
  std::shared_ptr<Catalog> catalog;
  HeldTables tables;
  // For each view, the distance of the board's node on each side.
  absl::InlinedVector<std::array<int, 2>, kMaxViews> distances;
};
using Parts = absl::InlinedVector<Part, 2>;

// With exact tables, the walk that ends first is a shortest solution.
void ReadSolution(const Parts& parts, Metric metric, Host host) {
  absl::InlinedVector<Walk, 2> walks;
  for (const Part& part : parts)
    walks.emplace_back(part.catalog->graph(), part.tables.heuristics[0], part.ending.cells);
  size_t turn = 0, steps = 0;
  for (; walks[turn].Step(); ++steps) turn = turn + 1 == walks.size() ? 0 : turn + 1;
  Moves moves = walks[turn].Solution();
  Symmetry{.transpose = parts[turn].ending.is_transposed}.ApplyToEach(moves);
  host.ReportSolution(moves);
  host.ReportLowerBound(Length(metric, moves));
  host.Poll(steps);
}

void FindDistances(Part& part) {
  std::vector<Walk> walks;
  walks.reserve(part.tables.heuristics.size());
  for (const Heuristic& heuristic : part.tables.heuristics)
    walks.emplace_back(part.catalog->graph(), heuristic, part.ending.cells);
  while (std::ranges::count_if(walks, &Walk::Step) > 0) {
  }
  part.distances.clear();
  for (const Walk& walk : walks) part.distances.push_back({walk.Distance(0), walk.Distance(1)});
}

// Returns nothing if no solution with the part's ending can have `length`.
std::optional<Root> FindRoot(const Part& part, int length) {
  const Graph& graph = part.catalog->graph();
  const ColourMap& cells = part.ending.cells;
  const int steps = length - graph.extra_moves();
  const std::optional<Node> node = graph.NodeOf(cells, steps % 2);
  if (!node) return std::nullopt;
  const int blank = std::ranges::find(cells, 0) - cells.begin();
  Root root{&graph, part.tables.heuristics, *node, blank, steps, {}, part.ending.is_transposed};
  for (size_t view = 0; view < part.distances.size(); ++view) {
    const int spare = steps - part.distances[view][steps % 2];
    if (spare < 0) return std::nullopt;
    if (spare / 2 > UINT8_MAX) throw std::length_error("the solution is too long to search for");
    root.slacks.at(view) = spare / 2;
  }
  return root;
}

// Predicts the nodes of an iteration from the last four. Odd and even lengths may differ a lot.
class Forecast {
 public:
  void Record(double nodes) { std::ranges::rotate(nodes_, nodes_.begin() + 1), nodes_[3] = nodes; }

  double Next() const {
    constexpr double kMinGrowth = 2, kMaxGrowth = 30;
    const double growth = (nodes_[2] + nodes_[3] + 1) / (nodes_[0] + nodes_[1] + 1);
    return std::max(nodes_[2] * std::clamp(growth, kMinGrowth, kMaxGrowth), nodes_[3]);
  }

 private:
  std::array<double, 4> nodes_{};  // The oldest first.
};

// The loop of IDA*. Returns whether it was stopped by the arrival of better tables.
bool Prove(Parts& parts, Host host, bool may_give_up) {
  std::atomic<uint64_t> nodes = 0;
  std::atomic<bool> arrived = false;
  const PollFunction poll = [&](uint64_t count) {
    nodes += count;
    for (const Part& part : parts) {
      if (part.catalog->Charge(host, part.tables, count * kSecondsPerNode / parts.size()))
        arrived = true;
    }
    return host.Poll(count) && !arrived;
  };
  for (Part& part : parts) FindDistances(part);
  // Tables that are on their way may make the search this much quicker.
  constexpr double kHopedSpeedUp = 3;
  const bool lacks_tables =
      std::ranges::any_of(parts, [](const Part& part) { return part.tables.missing > 0; });
  const auto nodes_left = [&] { return host.SecondsLeft() * host.threads() / kSecondsPerNode; };

  // The lengths below the lower bound are searched only to forecast the next, and only if quick.
  constexpr double kMaxNodesToForecast = 1e5;
  constexpr int kLengthsToSkip = 2;
  Forecast forecast;
  for (int length = 1; host.LowerBound() < host.UpperBound(); ++length) {
    absl::InlinedVector<Root, 2> roots;
    for (const Part& part : parts) {
      if (const std::optional<Root> root = FindRoot(part, length)) roots.push_back(*root);
    }
    const double expected = roots.empty() ? 0 : forecast.Next();
    const bool is_ruled_out = length < host.LowerBound();
    if (is_ruled_out &&
        (length + kLengthsToSkip >= host.LowerBound() || expected > kMaxNodesToForecast)) {
      forecast.Record(expected);
      continue;
    }
    if (may_give_up && expected > nodes_left() * (lacks_tables ? kHopedSpeedUp : 1)) return false;
    if (!roots.empty()) {
      if (const std::optional<Moves> moves =
              Iterate(roots, std::min(expected, nodes_left()), host, poll)) {
        host.ReportSolution(*moves);
        return false;
      }
      if (!poll(0)) return arrived;
    }
    // The iteration has left nothing out, so no solution has this length.
    host.ReportLowerBound(length + 1);
    forecast.Record(nodes.exchange(0));
  }
  return false;
}

}  // namespace

void Solve(const Position& position, Metric metric, Host host, bool may_give_up) {
  Parts parts;
  for (const Ending& ending : EndingsOf(position, metric))
    parts.push_back({ending, Catalog::Of(ending.colouring)});
  do {
    for (Part& part : parts) part.tables = part.catalog->Peek(host);
    if (std::ranges::all_of(parts, [](const Part& part) { return part.tables.is_exact; })) {
      return ReadSolution(parts, metric, host);
    }
  } while (Prove(parts, host, may_give_up) && host.Poll());
}

}  // namespace puzzle::colouring
