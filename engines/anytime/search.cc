#include "engines/anytime/search.h"

#include "engines/anytime/best_solution.h"
#include "engines/anytime/descent.h"
#include "engines/anytime/placer.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/random.h"

namespace puzzle {
namespace {

constexpr int kFirstWidth = 16;
constexpr int kWidening = 6;
constexpr int kMaxWidth = 1 << 21;
// Beams on the way up to the widest may take this share of the time each.
constexpr double kRungShare = 1.0 / 16;
// Past this Manhattan distance a direct descent is not tried; past half of it, it must win a trial.
constexpr int kDirectReach = 2500;
// A level must be this wide to be worth splitting between threads.
constexpr int kSharedWidth = 1500;

// Nothing if the host stopped it.
std::optional<Moves> Construct(Host host, const Position& position) {
  Trail trail(position);
  if (position.size.height == 1) {
    const Move homeward = trail.blank() < position.blank_home ? Move::kRight : Move::kLeft;
    while (trail.blank() != position.blank_home) trail.Slide(homeward);
  } else if (!Placer(Peeling(position.size, position.blank_home), trail)
                  .Place(position.size.cells(), host)) {
    return std::nullopt;
  }
  return trail.moves();
}

class Search {
 public:
  Search(Host host, const Position& position, Moves first)
      : host_(host),
        size_(position.size),
        distance_(ManhattanDistance(position)),
        best_(host, position, std::move(first)),
        staged_(!IsSmall(size_) && distance_ > kDirectReach / 2),
        // One node takes roughly 0.4 microseconds.
        seconds_per_width_(4e-7 * (1.5 * distance_ + 30)) {}

  void Run() {
    Climb();
    if (!staged_) RunDirectly();
    // A direct descent that stalls leaves most of its time.
    if (!IsSmall(size_)) RunInStages(Share(0.98));
    Polish();
  }

 private:
  bool GoesOn() const { return !exhausted_ && host_.Poll(); }

  // A share of the time left, with room for a beam that runs faster than those before.
  Allowance Share(double fraction) const {
    const double seconds = fraction * host_.SecondsLeft();
    const double width = 4 * host_.threads() * seconds / seconds_per_width_;
    return {static_cast<int>(std::clamp<double>(width, kFirstWidth, kMaxWidth)), seconds,
            host_.threads()};
  }

  // Ever wider beams give early answers, measure the machine, and show which descent is better.
  void Climb() {
    for (int width = kFirstWidth; width < kMaxWidth && GoesOn(); width *= kWidening) {
      if (width * seconds_per_width_ > kRungShare * host_.SecondsLeft()) return;
      const Allowance allowance{width, INFINITY, host_.threads()};
      if (!IsSmall(size_)) {
        const Pace clock(INFINITY);
        staged_ |= RunInStages(allowance);
        seconds_per_width_ = clock.elapsed() / width;
      }
      if (IsSmall(size_) || distance_ <= kDirectReach) {
        const Pace clock(INFINITY);
        if (Shorten(best_.Cut(0, best_.size(), /*backward=*/false), allowance)) staged_ = false;
        if (!staged_) seconds_per_width_ = clock.elapsed() / width;
      }
    }
  }

  bool Shorten(const Stretch& stretch, const Allowance& allowance) {
    Descent descent =
        DescendDirectly(host_, stretch.canonical.position, allowance, best_.Bound(stretch));
    exhausted_ = descent.exhaustive && stretch.end - stretch.begin == best_.size();
    return descent.moves && best_.Replace(stretch, std::move(*descent.moves));
  }

  // A beam makes most of its needless moves near its end. So a second one starts from the goal, and
  // makes for a board that the first passed early.
  void RunDirectly() {
    if (GoesOn()) Shorten(best_.Cut(0, best_.size(), /*backward=*/false), Share(0.55));
    const size_t ending = std::min(best_.size(), std::max<size_t>(best_.size() * 3 / 4, 120));
    const Stretch stretch = best_.Cut(best_.size() - ending, best_.size(), /*backward=*/true);
    if (GoesOn()) Shorten(stretch, Share(0.97));
  }

  // Beams too narrow to split run side by side, one forward and one backward.
  bool RunInStages(Allowance allowance) {
    if (!GoesOn()) return false;
    const double width = std::min<double>(allowance.width, allowance.seconds / seconds_per_width_);
    std::vector<Stretch> stretches = {best_.Cut(0, best_.size(), /*backward=*/false)};
    std::vector<Descent> descents(1);
    if (allowance.threads == 1 || width >= kSharedWidth) {
      descents[0] = DescendInStages(host_, stretches[0].canonical.position, allowance);
    } else {
      stretches.push_back(best_.Cut(0, best_.size(), /*backward=*/true));
      descents.resize(2);
      const Pace clock(allowance.seconds);
      host_.ParallelFor(2, [&](size_t index, int /*worker*/) {
        // If no second thread was free, the first descent has used up the time.
        if (clock.elapsed() > allowance.seconds / 4) return;
        descents[index] =
            DescendInStages(host_, stretches[index].canonical.position,
                            {allowance.width, allowance.seconds - clock.elapsed(), 1});
      });
    }
    const auto shortest = std::ranges::min_element(descents, {}, [](const Descent& descent) {
      return descent.moves ? descent.moves->size() : SIZE_MAX;
    });
    return shortest->moves &&
           best_.Replace(stretches[shortest - descents.begin()], std::move(*shortest->moves));
  }

  // Solves short stretches anew, for as long as that helps.
  void Polish() {
    constexpr int kPatience = 32;
    Random random(1);
    for (int failures = 0; failures < kPatience && GoesOn(); ++failures) {
      const size_t length = std::min<size_t>(best_.size(), 50 + random.Below(80));
      // Gathering, which comes first, leaves nothing to gain.
      const size_t end =
          best_.size() -
          random.Below(std::min<size_t>(best_.size() - length, 6 * size_.cells()) + 1);
      const Stretch stretch = best_.Cut(end - length, end, random.Below(2) == 0);
      const Allowance allowance{4096, std::max(host_.SecondsLeft(), 0.01), host_.threads()};
      if (Shorten(stretch, allowance)) failures = 0;
    }
  }

  const Host host_;
  const Size size_;
  const int distance_;
  BestSolution best_;
  bool staged_;  // Whether a descent in stages has done better than a direct one.
  double seconds_per_width_;
  bool exhausted_ = false;
};

}  // namespace

void SearchAnytime(Host host, const Position& position) {
  std::optional<Moves> first = host.BestSolution<Move>();
  if (first->empty()) first = Construct(host, position);
  if (!first) return;
  Search search(host, position, std::move(*first));
  // On a single row there is no other solution.
  if (position.size.height > 1) search.Run();
}

}  // namespace puzzle
