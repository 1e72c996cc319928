// Measures partitions of one size and goal on seeded boards, to choose those that the engine holds.
//
//     measure_partitions --walk 150 _aabb-aaabb-ccabb-ccddd-ccddd _aabb-aabbb-aabcc-dddcc-dddcc
//
// It counts the nodes of one iteration on each board with each partition. Then it lists them in the
// order in which to add them, if each board uses the best so far, as view selection lets it.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "daemon/host/runtime.h"
#include "daemon/solving/solve_call.h"
#include "engines/idastar/catalog.h"
#include "engines/idastar/view_selection.h"
#include "engines/puzzle/canonical.h"
#include "engines/puzzle/random.h"

namespace puzzle::idastar {
namespace {

using patterns::Partition;

struct Options {
  std::vector<std::string> drawings;
  int boards = 200;
  int walk = 0;
  uint64_t seed = 1;
  uint64_t nodes = 100'000;
  int threads = 1;
};

struct Trial {
  Board board, goal;
  Position position = Canonicalize(board, goal).position;
  int threshold = 0;  // The first partition sets it.
};

struct Result {
  std::string drawing;
  std::vector<double> nodes;  // There is a count for each trial.
};

double CountNodes(daemon::RequestContext& context, Trial& trial, const TierTables& tables,
                  uint64_t least_nodes) {
  const PollFunction poll = [](uint64_t) { return true; };
  const daemon::EngineCall idle(context);
  const ViewSelection selection(trial.position, tables.views, tables.automaton, Host(idle.abi()),
                                poll);
  // Each iteration has its own bounds, so that the solution of one does not narrow the next.
  const auto count = [&](int threshold) {
    const Goal goal = trial.goal;
    daemon::Bounds bounds(trial.board, goal, Metric::kTiles, {});
    const daemon::SolveCall call(context, bounds);
    Iteration iteration(Host(call.abi()), poll, {threshold});
    iteration.Run(selection.tree());
    return std::pair(iteration.nodes() + 1, bounds.best() != nullptr);
  };
  // The trial uses the first threshold that takes enough nodes, or the last without a solution.
  for (int threshold = selection.tree().Heuristic(); trial.threshold == 0; threshold += 2) {
    const auto [nodes, solved] = count(threshold);
    if (solved || nodes >= least_nodes)
      trial.threshold = std::max(solved ? threshold - 2 : threshold, 1);
  }
  return static_cast<double>(count(trial.threshold).first);
}

Result Measure(const Partition& partition, std::vector<Trial>& trials, const Options& options) {
  constexpr size_t kStringsPerCell = 30'000;  // This is the automaton of the strong 4x4 tier.
  const Position& first = trials.front().position;
  if (partition.size() != first.size || partition.blank_home() != first.blank_home) {
    throw std::invalid_argument("the partitions must share one canonical size and blank's home");
  }
  Tier tier(partition.size(), partition.blank_home(), partition.max_tiles(), kStringsPerCell,
            {partition});
  if (tier.IsExact()) throw std::invalid_argument("one pattern leaves nothing to search");
  daemon::Runtime runtime({.threads = options.threads});
  daemon::RequestContext context(runtime);
  const daemon::EngineCall builder(context);
  const TierTables tables = tier.Get(Host(builder.abi()), PUZZLE_TABLE_WAIT).value();
  Result result{partition.Drawing()};
  for (Trial& trial : trials)
    result.nodes.push_back(CountNodes(context, trial, tables, options.nodes));
  return result;
}

// Returns the geometric mean, over the boards, of the smaller count.
double MeanOfBest(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::log(std::min(a[i], b[i]));
  return std::exp(sum / static_cast<double>(a.size()));
}

void PrintInOrderOfUse(std::vector<Result> results) {
  fmt::print("{:>12} {:>12}  partition\n", "alone", "with above");
  std::vector<double> best(results.front().nodes.size(), HUGE_VAL);
  while (!results.empty()) {
    const auto next = std::ranges::min_element(
        results, {}, [&](const Result& result) { return MeanOfBest(best, result.nodes); });
    fmt::print("{:12.0f} {:12.0f}  {}\n", MeanOfBest(next->nodes, next->nodes),
               MeanOfBest(best, next->nodes), next->drawing);
    for (size_t i = 0; i < best.size(); ++i) best[i] = std::min(best[i], next->nodes[i]);
    results.erase(next);
  }
}

void Run(const Options& options) {
  const std::vector<Partition> partitions(options.drawings.begin(), options.drawings.end());
  const Size size = partitions.front().size();
  std::vector<uint32_t> tiles(size.cells());
  std::iota(tiles.begin(), tiles.end(), 0);
  std::swap(tiles[0], tiles[partitions.front().blank_home()]);
  const Board goal(size, tiles);
  Random random(options.seed);
  std::vector<Trial> trials;
  while (std::ssize(trials) < options.boards) {
    trials.push_back(
        {options.walk > 0 ? RandomWalk(goal, options.walk, random) : RandomBoard(goal, random),
         goal});
  }
  std::vector<Result> results;
  results.reserve(partitions.size());
  for (const Partition& partition : partitions) {
    results.push_back(Measure(partition, trials, options));
  }
  PrintInOrderOfUse(results);
}

}  // namespace
}  // namespace puzzle::idastar

int main(int argc, char** argv) try {
  puzzle::idastar::Options options;
  CLI::App app("Counts the nodes that partitions need, as a geometric mean over seeded boards.");
  app.option_defaults()->always_capture_default();
  app.add_option("partitions", options.drawings, "Such as _aaa-aaaa-bbbb-bbbb")->required();
  app.add_option("--boards", options.boards, "How many")->check(CLI::PositiveNumber);
  app.add_option("--walk", options.walk, "Random moves from the goal; 0 for uniform boards");
  app.add_option("--seed", options.seed, "Of the boards");
  app.add_option("--nodes", options.nodes, "The least that the first partition's iteration takes");
  app.add_option("--threads", options.threads, "For building tables")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  puzzle::idastar::Run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
