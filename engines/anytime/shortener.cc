#include "engines/anytime/shortener.h"

#include "engines/anytime/best_solution.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/random.h"

namespace puzzle::anytime {
namespace {

// SolveDirectly is not tried on a large board past this Manhattan distance. Past half of it, it
// must first beat SolveInStages with a narrow beam.
constexpr int kMaxDirectDistance = 2500;

class Shortener {
 public:
  Shortener(Host host, const Position& position, BestSolution& best)
      : host_(host), size_(position.size), distance_(ManhattanDistance(position)), best_(best) {}

  void Run() {
    constexpr double kStagesShare = 0.98;
    WidenBeams();
    if (!prefer_stages_) RunDirectly();
    // A direct beam that stalls leaves most of its time to the stages.
    if (!IsSmall(size_)) RunInStages(Share(kStagesShare));
    ShortenSegments();
  }

 private:
  static constexpr double kGuessedSecondsPerNode = 4e-7;

  bool GoesOn() const { return !exhausted_ && host_.Poll(); }
  Segment Whole(bool backward) const { return best_.Cut(0, best_.size(), backward); }

  // Returns a share of the time left, with room for a beam that runs faster than those before.
  BeamBudget Share(double fraction) const {
    constexpr int kHeadroom = 4;
    const double seconds = fraction * host_.SecondsLeft();
    const double width = kHeadroom * host_.threads() * seconds / seconds_per_width_;
    return {static_cast<int>(std::clamp<double>(width, kFirstWidth, kMaxWidth)), seconds,
            host_.threads()};
  }

  // Ever wider beams give early answers, measure the machine, and show which method is better.
  void WidenBeams() {
    constexpr int kGrowth = 6;
    constexpr double kMaxShare = 1.0 / 32;  // Each may take this share of the time left.
    for (int width = kFirstWidth; width < kMaxWidth && GoesOn(); width *= kGrowth) {
      if (width * seconds_per_width_ > kMaxShare * host_.SecondsLeft()) return;
      const BeamBudget budget{width, INFINITY, host_.threads()};
      if (!IsSmall(size_)) {
        const Timer timer(host_);
        prefer_stages_ |= RunInStages(budget);
        if (timer.elapsed() > 0) seconds_per_width_ = timer.elapsed() / width;
      }
      if (IsSmall(size_) || distance_ <= kMaxDirectDistance) {
        const Timer timer(host_);
        if (Shorten(Whole(/*backward=*/false), budget)) prefer_stages_ = false;
        if (!prefer_stages_ && timer.elapsed() > 0) seconds_per_width_ = timer.elapsed() / width;
      }
    }
  }

  bool Shorten(const Segment& segment, const BeamBudget& budget) {
    const BeamResult result = SolveDirectly(host_, segment.canonical.position, best_.metric(),
                                            budget, best_.Bound(segment));
    exhausted_ = result.exhaustive && segment.end - segment.begin == best_.size();
    return result.moves && best_.Replace(segment, *result.moves);
  }

  // A beam makes most of its needless moves near its end. So a second one starts from the goal, and
  // solves backward: the last three quarters of the solution, or more of a short one.
  void RunDirectly() {
    constexpr double kForwardShare = 0.5, kBackwardShare = 0.97;
    constexpr size_t kMinBackwardMoves = 400;
    if (GoesOn()) Shorten(Whole(/*backward=*/false), Share(kForwardShare));
    if (!GoesOn()) return;
    const size_t length = std::min(best_.size(), std::max(best_.size() * 3 / 4, kMinBackwardMoves));
    const Segment ending = best_.Cut(best_.size() - length, best_.size(), /*backward=*/true);
    Shorten(ending, Share(kBackwardShare));
  }

  // All threads work on one run if its levels are wide enough to split, or so narrow that one
  // thread is short of time. In between, each thread makes a run of its own, and the shortest wins.
  int CountRuns(const BeamBudget& budget) const {
    const double width = std::min<double>(budget.max_width, budget.seconds / seconds_per_width_);
    int runs = width >= kMinWidthForOneThread && width < kMinWidthToSplit ? budget.threads : 1;
    while (runs > 1 && !Reservation(host_).TryResize(runs * RunBytes(size_, budget.max_width)))
      --runs;
    return runs;
  }

  // Every second run goes backward.
  bool RunInStages(const BeamBudget& budget) {
    if (!GoesOn()) return false;
    const Timer timer(host_);
    const std::array segments = {Whole(/*backward=*/false), Whole(/*backward=*/true)};
    const int runs = CountRuns(budget);
    std::vector<BeamResult> results(runs);
    std::atomic<bool> one_finished = false;
    const auto run = [&](size_t i, int /*worker*/) {
      constexpr double kLatestStart = 0.25;  // This is a share of the time.
      // A further run is only worth its time if another thread takes it up early.
      if (i > 0 && (one_finished || timer.elapsed() > kLatestStart * budget.seconds)) return;
      results[i] = SolveInStages(
          host_, segments[i % 2].canonical.position, best_.metric(),
          {budget.max_width, budget.seconds - timer.elapsed(), runs > 1 ? 1 : budget.threads},
          /*seed=*/i);
      one_finished = true;
    };
    runs > 1 ? host_.ParallelFor(runs, run) : run(0, 0);
    const auto shortest = std::ranges::min_element(results, {}, [&](const BeamResult& result) {
      return result.moves ? Length(best_.metric(), *result.moves) : INT_MAX;
    });
    return shortest->moves &&
           best_.Replace(segments[(shortest - results.begin()) % 2], *shortest->moves);
  }

  // Solves short random segments anew, until many in a row have not become shorter.
  void ShortenSegments() {
    constexpr int kPatience = 32, kMinMoves = 50, kMaxExtraMoves = 80, kWidth = 4096;
    constexpr double kMinSeconds = 0.01;
    // Only the end of a long solution is tried, because gathering leaves nothing to gain.
    constexpr size_t kReachPerCell = 6;
    const size_t reach = kReachPerCell * size_.cells();
    Random random(1);
    for (int failures = 0; failures < kPatience && GoesOn(); ++failures) {
      const size_t length = std::min(best_.size(), kMinMoves + random.Below(kMaxExtraMoves));
      const size_t end = best_.size() - random.Below(std::min(best_.size() - length, reach) + 1);
      const Segment segment = best_.Cut(end - length, end, random.Below(2) == 0);
      const BeamBudget budget{kWidth, std::max(host_.SecondsLeft(), kMinSeconds), host_.threads()};
      if (Shorten(segment, budget)) failures = 0;
    }
  }

  const Host host_;
  const Size size_;
  const int distance_;
  BestSolution& best_;
  bool prefer_stages_ = !IsSmall(size_) && distance_ > kMaxDirectDistance / 2;
  // A whole run takes about this long for each unit of its width.
  double seconds_per_width_ = kGuessedSecondsPerNode * ExpectedLevels(distance_);
  bool exhausted_ = false;  // If so, a beam has tried every board that could be on a shorter path.
};

}  // namespace

uint64_t RunBytes(Size size, int width) {
  return BudgetAllocator<Move>::Footprint(MaxFirstLength(size)) + StageBytes(size, width);
}

void SolveAndShorten(Host host, const Position& position, Metric metric, Moves known) {
  BestSolution best(host, position, metric, std::move(known));
  if (best.size() == 0) {
    const BeamResult first = SolveConstructively(host, position, {});
    if (!first.moves) return;
    best.SetFirst(*first.moves);
  }
  Shortener(host, position, best).Run();
}

}  // namespace puzzle::anytime
