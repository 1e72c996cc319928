// Chooses the partitions of 5x5 for every home of the blank, and prints
// engines/patterns/partitions_5x5.inc.
//
// The candidates are all the ways to cover the board with compact, connected patterns. Each is
// measured by the nodes of one iteration on seeded boards. They are then chosen one at a time, by
// what they gain for each table that they add. The choice depends on node counts alone.

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <set>

#include "daemon/host/engine_call.h"
#include "daemon/host/runtime.h"
#include "engines/idastar/catalog.h"
#include "engines/idastar/pattern_tree.h"
#include "engines/puzzle/random.h"

namespace puzzle::idastar {
namespace {

using patterns::CellSet, patterns::Only, patterns::Partition, patterns::PatternShape;

constexpr Size kSize{5, 5};
constexpr int kTiles = patterns::MaxPatternTiles(kSize);
constexpr std::array kHomes = {0, 1, 2, 6, 7, 12};  // All other cells are mirror images of these.
constexpr int kMaxSpread = 77;                      // A block of 2x3 has 49.
constexpr size_t kStringsPerCell = 30'000;
constexpr uint64_t kMemoryBytes = uint64_t{12} << 30;
constexpr size_t kViewsThatCount = 3;  // A search reads about this many of a board's best views.

struct Options {
  size_t tables = 56;
  size_t views = 40;
  size_t boards = 100;
  uint64_t nodes = 20'000;
  int threads = 2;
};

struct Candidate {
  std::vector<Partition> views;  // These are a partition and its mirror images with the same home.
  std::set<PatternShape> shapes;
  std::vector<std::vector<double>> costs;  // For each board, the logarithm of each view's nodes.

  int home() const { return views.front().blank_home(); }
};

std::vector<CellSet> CompactPatterns() {
  const patterns::Adjacency adjacency(kSize);
  std::vector<CellSet> found;
  patterns::ForEachSet(kSize, kTiles, [&](CellSet cells, std::span<const CellSet>) {
    const bool is_connected = adjacency.Region(~cells, patterns::FirstCell(cells)) == cells;
    if (is_connected && patterns::Spread(kSize, {&cells, 1}) <= kMaxSpread) found.push_back(cells);
    return true;
  });
  return found;
}

// Adds every way to cover the `rest` of the board with some of the `pool`, after those in `taken`.
void Cover(CellSet rest, std::span<const CellSet> pool, std::vector<CellSet>& taken,
           std::vector<Partition>& covers) {
  if (rest == 0) return covers.push_back({kSize, taken});
  for (const CellSet cells : pool) {
    if ((cells & ~rest) != 0 || (cells & Only(patterns::FirstCell(rest))) == 0) continue;
    taken.push_back(cells);
    Cover(rest ^ cells, pool, taken, covers);
    taken.pop_back();
  }
}

std::vector<Candidate> ListCandidates(int home, std::span<const CellSet> pool) {
  std::vector<CellSet> taken;
  std::vector<Partition> covers, seen;
  Cover(patterns::AllCells(kSize) ^ Only(home), pool, taken, covers);
  std::ranges::stable_sort(covers, {},
                           [](const auto& p) { return patterns::Spread(kSize, p.patterns()); });
  std::vector<Candidate> candidates;
  for (const Partition& cover : covers) {
    if (std::ranges::contains(seen, cover)) continue;
    Candidate& candidate = candidates.emplace_back();
    for (const Symmetry symmetry : Symmetry::All()) {
      const Partition image = cover.Mirrored(symmetry);
      if (image.blank_home() != home || std::ranges::contains(candidate.views, image)) continue;
      candidate.views.push_back(seen.emplace_back(image));
    }
    for (const CellSet cells : cover.patterns()) {
      candidate.shapes.insert(PatternShape::Least(kSize, cells, home).first);
    }
  }
  return candidates;
}

Position RandomPosition(int home, Random& random) {
  Position position = SolvedPosition(kSize, home);
  do {
    random.Shuffle(position.cells);
  } while (!IsSolvable(position));
  return position;
}

// Fills in the costs of one home's candidates. Their views are in the same order in `views`.
void Measure(std::span<Candidate> candidates, const Views& views, Automaton automaton, Host host,
             const Options& options) {
  constexpr uint64_t kCapOverBest = 6;  // A view that is worse than this is of no use on the board.
  const PollFunction poll = [](uint64_t) { return true; };
  Random random(1);
  for (size_t trial = 0; trial < options.boards; ++trial) {
    const PieceCells board(RandomPosition(candidates.front().home(), random));
    const auto count = [&](const View& view, int threshold, uint64_t cap) {
      Iteration iteration(host, poll, {threshold}, cap);
      iteration.Run(PatternTree(board, LookUp(board, {&view, 1}), automaton));
      return std::clamp<uint64_t>(iteration.nodes(), options.nodes / 100, cap);
    };
    int threshold = LookUp(board, {views.data(), 1}).front().heuristic;
    while (count(views.front(), threshold, options.nodes) < options.nodes) threshold += 2;
    uint64_t best = count(views.front(), threshold, Iteration::kNoCap);
    const View* view = views.data();
    for (Candidate& candidate : candidates) {
      std::vector<double>& costs = candidate.costs.emplace_back();
      while (costs.size() < candidate.views.size()) {
        const uint64_t nodes =
            count(*view++, threshold, kCapOverBest * std::max(best, options.nodes));
        best = std::min(best, nodes);
        costs.push_back(std::log(nodes));
      }
    }
  }
}

// Holds the least costs on each board of one home, among the candidates that have been chosen.
struct Chosen {
  std::vector<std::vector<double>> least;
  size_t views = 0;

  Chosen With(const Candidate& candidate) const {
    Chosen next{least, views + candidate.views.size()};
    for (auto [mine, others] : std::views::zip(next.least, candidate.costs)) {
      mine.append_range(others);
      std::ranges::sort(mine);
      mine.resize(kViewsThatCount);
    }
    return next;
  }

  double MeanCost() const {
    return std::ranges::fold_left(least | std::views::join, 0.0, std::plus()) / least.size() /
           kViewsThatCount;
  }
};

// A backward search has any home alike, and a forward one mostly has the corner.
double ShareOfSearches(int home) {
  std::set<int> images;
  for (const Symmetry symmetry : Symmetry::All()) images.insert(symmetry.Apply(kSize, home));
  return (home == 0 ? 0.5 : 0) + 0.5 * images.size() / kSize.cells();
}

void PrintChoice(std::vector<Candidate> candidates, const Options& options) {
  constexpr double kCostOfAView = 8;  // This is in tables. Each view takes time to try.
  const double no_view = std::log(30.0 * options.nodes);
  std::map<int, Chosen> chosen;
  for (const int home : kHomes) {
    chosen[home].least.assign(options.boards, std::vector(kViewsThatCount, no_view));
  }
  std::set<PatternShape> tables;
  const auto worth = [&](const Candidate& candidate) {
    const Chosen& before = chosen[candidate.home()];
    const size_t added =
        std::ranges::count_if(candidate.shapes, [&](auto& s) { return !tables.contains(s); });
    if (tables.size() + added > options.tables || before.views >= options.views) return 0.0;
    return (before.MeanCost() - before.With(candidate).MeanCost()) *
           ShareOfSearches(candidate.home()) / (added + kCostOfAView * candidate.views.size());
  };
  fmt::print("// Written by choose_partitions. Do not edit.\n");
  while (!candidates.empty()) {
    const auto best = std::ranges::max_element(candidates, {}, worth);
    if (worth(*best) <= 0) break;
    const Chosen& now = chosen[best->home()] = chosen[best->home()].With(*best);
    tables.insert_range(best->shapes);
    fmt::print("\"{}\",\n", best->views.front().Drawing());
    fmt::print(stderr, "home {:2}: {:2} views, {:6.0f} nodes; {} tables\n", best->home(), now.views,
               std::exp(now.MeanCost()), tables.size());
    candidates.erase(best);
  }
}

void Run(const Options& options) {
  const std::vector<CellSet> pool = CompactPatterns();
  std::map<int, std::vector<Candidate>> by_home;
  std::vector<Partition> partitions;
  for (const int home : kHomes) {
    for (const Candidate& candidate : by_home[home] = ListCandidates(home, pool)) {
      partitions.append_range(candidate.views);
    }
  }

  Tier tier(kSize, kTiles, kStringsPerCell, partitions);
  daemon::Runtime runtime({.threads = options.threads, .memory_limit = kMemoryBytes});
  daemon::RequestContext context(runtime);
  const daemon::EngineCall call(context);
  const Host host(call.abi());
  if (!tier.Prepare(host, 0)) throw std::bad_alloc();
  const TierTables tables = tier.Get(host, 0, PUZZLE_TABLE_PEEK).value();
  std::vector<Candidate> all;
  for (auto& [home, candidates] : by_home) {
    const Views views = tier.CollectViews(tables, host, home, Tier::kAllViews, 0);
    if (std::ssize(views) < std::ranges::count(partitions, home, &Partition::blank_home)) {
      throw std::bad_alloc();
    }
    Measure(candidates, views, tables.automaton, host, options);
    all.append_range(candidates);
  }
  PrintChoice(std::move(all), options);
}

}  // namespace
}  // namespace puzzle::idastar

int main(int argc, char** argv) try {
  puzzle::idastar::Options options;
  CLI::App app("Chooses the partitions of 5x5, and prints them.");
  app.option_defaults()->always_capture_default();
  const auto add = [&](const char* name, auto& value, const char* help) {
    app.add_option(name, value, help)->check(CLI::PositiveNumber);
  };
  add("--tables", options.tables, "The most tables that the choice may need");
  add("--views", options.views, "The most views to choose for each home");
  add("--boards", options.boards, "For each home");
  add("--nodes", options.nodes, "The least that the first candidate's iteration takes");
  add("--threads", options.threads, "For building tables");
  CLI11_PARSE(app, argc, argv);
  spdlog::set_level(spdlog::level::off);  // The log would go to standard output.
  puzzle::idastar::Run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
