#include "engines/anytime/class_solver.h"

#include "engines/anytime/assignment.h"
#include "engines/anytime/class_evaluator.h"
#include "engines/anytime/shortener.h"

namespace puzzle::anytime {
namespace {

class ClassSolver {
 public:
  ClassSolver(Host host, const Position& position, Metric metric)
      : host_(host), position_(position), assigned_(AssignHomes(position)), metric_(metric) {}

  // A beam that knows the classes can use all their freedom, but scores boards crudely. The network
  // scores them well, but brings each tile to the one home that was assigned to it. So on a small
  // board each gets a narrow beam, and the better gets the rest of the time.
  void Run() {
    constexpr int kTrialWidth = 100, kClassWidening = 4;
    Report(SolveConstructively(host_, assigned_, {}, position_.goal));
    const int cells = position_.size.cells();
    // Open cells would all get homes, and the network would waste its moves on their tiles.
    const bool suits_network = std::ranges::count(position_.goal, Position::kOpen) < cells / 2;
    bool suits_classes = suits_network ? IsSmall(position_.size) : ClassEvaluator::Takes(position_);
    if (suits_network && suits_classes) {
      const BeamBudget budget{kTrialWidth, host_.SecondsLeft() / 8, host_.threads()};
      const int by_network = Report(SolveDirectly(host_, assigned_, metric_, budget, INT_MAX));
      suits_classes = Report(RunBeam(kClassWidening * kTrialWidth, budget.seconds)) <= by_network;
    }
    if (!host_.Poll()) return;
    if (suits_classes) {
      WidenBeams();
    } else if (suits_network) {
      SolveAndShorten(host_, assigned_, metric_, {});
    }
  }

 private:
  BeamResult RunBeam(int width, double seconds) const {
    return SolveDirectly(host_, assigned_, metric_, {width, seconds, host_.threads()}, INT_MAX,
                         position_.goal);
  }

  // Each beam is four times as wide as the last, or as wide as the time allows.
  void WidenBeams() const {
    constexpr int kGrowth = 4;
    constexpr double kShareOfTime = 0.9;
    for (int width = kFirstWidth; width <= kMaxWidth && host_.Poll(); width *= kGrowth) {
      const BeamResult result = RunBeam(width, kShareOfTime * host_.SecondsLeft());
      Report(result);
      if (result.exhaustive) return;
    }
  }

  // Returns the length of the solution, or PUZZLE_NO_BOUND without one.
  int Report(const BeamResult& result) const {
    if (!result.moves) return PUZZLE_NO_BOUND;
    const std::span moves =
        std::span(*result.moves).first(MovesUntilSolved(position_, *result.moves));
    host_.ReportSolution(moves);
    return Length(metric_, moves);
  }

  const Host host_;
  const Position& position_;
  const Position assigned_;
  const Metric metric_;
};

}  // namespace

void SolveWithClasses(Host host, const Position& position, Metric metric) {
  ClassSolver(host, position, metric).Run();
}

}  // namespace puzzle::anytime
