#include "daemon/solving/parts.h"

#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {
namespace {

// The search for a solution leaves this share of the limits for measuring the parts.
constexpr double kMeasuringShare = 0.15;
// Parts are measured at a length where the whole takes this many nodes for each of them, up to a
// cap.
constexpr double kNodesPerPart = 10'000, kMaxNodesOfWhole = 5e6;

// Searches for a shortest solution of at most `max_length` in a part. Its answer is about what is
// left after the part's path.
Answer SearchRemainder(RequestContext& context, const Conditions& whole, const Part& part,
                       Remainder remainder, int max_length) {
  const int left = max_length - Length(whole.metric, part.path);
  if (left < 0) return {};
  const Conditions conditions{std::move(remainder.goal), whole.engine, whole.metric};
  const Target target{.max_length = left, .must_be_shortest = true};
  return Search(context, {std::move(remainder.board), conditions, target, {}, 0, part.path}).Run();
}

// Divides the largest part until there are enough. A part's size is the nodes of a shallow search.
class Splitter {
 public:
  Splitter(RequestContext& context, const Question& question, int length)
      : context_(context), question_(question), length_(length) {}

  std::vector<Part> Run(size_t count) {
    std::vector<Measured> heap = ChooseDirection(count), done;
    BasicReservation<RequestContext&> memory(context_);
    std::ranges::make_heap(heap, {}, &Measured::order);
    while (!heap.empty() && heap.size() + done.size() < count) {
      std::ranges::pop_heap(heap, {}, &Measured::order);
      const Measured largest = std::move(heap.back());
      heap.pop_back();
      const size_t bytes_each = 2 * (sizeof(Measured) + largest.part.path.size());
      if (!memory.TryResize(std::max(memory.bytes(), heap.size() * bytes_each)))
        throw NoMemoryNow();
      const std::vector<Measured> pieces = Divide(largest.part);
      if (pieces.empty()) done.push_back(largest);
      for (const Measured& piece : pieces) {
        heap.push_back(piece);
        std::ranges::push_heap(heap, {}, &Measured::order);
      }
    }
    heap.append_range(done);
    std::ranges::sort(heap, std::greater(), &Measured::order);
    return heap | std::views::transform(&Measured::part) | std::ranges::to<std::vector>();
  }

 private:
  struct Measured {
    Part part;
    uint64_t nodes = 0;

    // Of parts that seem equal, as all do after a limit, those with shorter paths count as larger.
    std::pair<uint64_t, int64_t> order() const { return {nodes, -std::ssize(part.path)}; }
  };

  // Returns no pieces if the part cannot be divided, or holds no shorter solution anyway.
  std::vector<Measured> Divide(const Part& part) {
    const auto& [goal, engine, metric] = question_.conditions;
    context_.Yield();
    if (Length(metric, part.path) >= length_) return {};
    std::vector<Measured> pieces;
    for (const Part& piece : Subdivide(part, *RemainderOf(part, question_.board, goal), metric)) {
      const uint64_t before = context_.statistics().nodes;
      if (context_.Reached() == Limit::kNone) {
        SearchRemainder(context_, question_.conditions, piece,
                        *RemainderOf(piece, question_.board, goal), shallow_length_);
      }
      pieces.push_back({piece, context_.statistics().nodes - before});
    }
    return pieces;
  }

  // Deepens the shallow search from both ends, and returns the first parts of the cheaper one.
  std::vector<Measured> ChooseDirection(size_t count) {
    const Conditions& conditions = question_.conditions;
    const double enough = std::min(kNodesPerPart * count, kMaxNodesOfWhole);
    const auto total = [](const std::vector<Measured>& parts) {
      return std::ranges::fold_left(parts | std::views::transform(&Measured::nodes), 0.0,
                                    std::plus());
    };
    std::vector<Measured> best = {{}};
    int length = Bounds(question_.board, conditions.goal, conditions.metric, {}).lower();
    for (; count > 1 && length < length_ && total(best) < enough;
         length += conditions.length_step()) {
      const int last_length = std::exchange(shallow_length_, length);
      std::vector<Measured> cheaper = Divide({});
      if (AllowsSuffix(conditions.goal)) {
        // The other direction is given up once it has taken more.
        const RequestContext::Scope scope(context_, {.nodes = total(cheaper) + 1});
        std::vector<Measured> backward = Divide({.is_suffix = true});
        if (total(backward) < total(cheaper)) cheaper = std::move(backward);
      }
      if (context_.Reached() != Limit::kNone) {
        shallow_length_ = last_length;
        break;
      }
      best = std::move(cheaper);
    }
    return best;
  }

  RequestContext& context_;
  const Question& question_;
  const int length_;  // This is the length of the best solution.
  int shallow_length_ = 0;
};

}  // namespace

Split SplitProof(RequestContext& context, const Question& question, size_t count) {
  RequireProver(context.runtime().registry, question.conditions, question.board);
  Split split;
  {
    const Allowance left = context.Left();
    const RequestContext::Scope scope(
        context, {(1 - kMeasuringShare) * left.seconds, (1 - kMeasuringShare) * left.nodes});
    split.answer = Search(context, question).Run();
  }
  if (!split.answer.solvable) split.parts = {{}};
  if (split.answer.solution)
    split.parts = Splitter(context, question, split.answer.length()).Run(count);
  return split;
}

PartAnswer SolvePart(RequestContext& context, const Question& question, const Part& part) {
  const Conditions& conditions = question.conditions;
  RequireProver(context.runtime().registry, conditions, question.board);
  std::optional<Remainder> remainder = RemainderOf(part, question.board, conditions.goal);
  if (!remainder) {
    throw Failure(kInvalidMoves, "the part does not fit this board and goal; take it from Split",
                  "part");
  }
  const Answer known = Search(context, question).SoFar();
  if (!known.solvable) return {known};
  if (!known.solution) {
    throw Failure(kInvalidMoves, "a part needs the solution that came with it from Split",
                  "known_blank_moves");
  }
  const Answer rest =
      SearchRemainder(context, conditions, part, std::move(*remainder), known.length() - 1);
  PartAnswer result{known};
  const int path_length = Length(conditions.metric, part.path);
  // An engine with an exact table reports a solution even if it is too long.
  if (rest.length() < known.length() - path_length) {
    // It passes through a search of the whole board, which replays it.
    Question shorter = question;
    shorter.known = part.path;
    shorter.known.append_range(rest.solution->moves);
    if (part.is_suffix) shorter.known = Reversed(std::move(shorter.known));
    result.answer = Search(context, std::move(shorter)).SoFar();
  }
  result.answer.limit = rest.limit;
  result.answer.engine = rest.engine;
  result.lower_bound = std::min(path_length + rest.lower_bound, result.answer.length());
  return result;
}

}  // namespace puzzle::daemon
