#include "daemon/service/replies.h"

#include <absl/strings/ascii.h>

#include "daemon/host/runtime.h"
#include "engines/puzzle/goal.h"

namespace puzzle::daemon {
namespace {

static_assert(static_cast<int>(Limit::kEngine) == v1::LIMIT_ENGINE);

void Write(const Statistics& statistics, v1::Statistics& out) {
  out.set_nodes(statistics.nodes);
  out.set_search_seconds(statistics.search_seconds);
  out.set_wait_seconds(statistics.wait_seconds);
  out.set_memory_bytes(statistics.memory_bytes);
  out.set_table_bytes(statistics.table_bytes);
}

}  // namespace

void Write(const Engine& engine, v1::Engine& out) {
  out.set_name(engine.name);
  out.set_description(engine.description);
  out.set_proves_shortest((engine.capabilities & PUZZLE_PROVES_SHORTEST) != 0);
  out.set_improves_with_time((engine.capabilities & PUZZLE_IMPROVES_WITH_TIME) != 0);
  out.set_max_cells(engine.max_cells);
  out.set_takes_slides((engine.capabilities & PUZZLE_SLIDES) != 0);
  out.set_takes_classes((engine.capabilities & PUZZLE_CLASSES) != 0);
}

void Write(const TableInfo& table, v1::Table& out) {
  out.set_key(table.key);
  // It may come from a damaged file, and a string that is not UTF-8 would spoil the whole reply.
  std::string description = table.description;
  std::ranges::replace_if(description, [](char c) { return !absl::ascii_isprint(c); }, '?');
  out.set_description(description);
  out.set_bytes(table.bytes);
  out.set_in_memory(table.in_memory);
  out.set_on_disk(table.on_disk);
  if (table.progress) out.set_progress(*table.progress);
}

void Write(const Failure& failure, v1::Error& out) {
  out.set_code(static_cast<int>(failure.reason().code));
  out.set_message(failure.what());
  out.set_reason(failure.reason().name);
  out.set_field(failure.field());
}

void Write(const Answer& answer, const Statistics& statistics, v1::SolveResponse& out) {
  out.set_outcome(!answer.solvable   ? v1::OUTCOME_UNSOLVABLE
                  : answer.optimal() ? v1::OUTCOME_OPTIMAL
                  : answer.solution  ? v1::OUTCOME_SOLUTION
                                     : v1::OUTCOME_NO_SOLUTION_YET);
  out.set_limit(ToProto(answer.limit));
  out.set_metric(ToMessage(answer.metric));
  if (answer.solution) {
    out.set_blank_moves(Letters(answer.solution->moves));
    out.set_length(answer.length());
    out.set_slides(Length(Metric::kSlides, answer.solution->moves));
  }
  out.set_lower_bound(answer.lower_bound);
  out.set_engine(answer.engine);
  Write(statistics, *out.mutable_statistics());
}

void Write(const Hint& hint, const Statistics& statistics, v1::HintResponse& out) {
  Write(hint.answer, statistics, *out.mutable_solution());
  out.set_limit(ToProto(hint.limit));
  for (const RatedMove& rated : hint.moves) {
    v1::RatedMove& move = *out.add_moves();
    move.set_blank_move(Letters(rated.push.moves()));
    move.set_tile(rated.tile);
    move.set_lower_bound(rated.lower_bound);
    if (rated.upper_bound != PUZZLE_NO_BOUND) move.set_upper_bound(rated.upper_bound);
    move.set_best(rated.best);
  }
}

void Write(const Analysis& analysis, const Statistics& statistics, v1::Analysis& out) {
  out.set_lower_bound(analysis.lower_bound);
  if (analysis.upper_bound != PUZZLE_NO_BOUND) out.set_upper_bound(analysis.upper_bound);
  out.set_min_excess(analysis.min_excess);
  out.set_max_excess(analysis.max_excess);
  for (const auto [move, cost] : analysis.mistakes) {
    out.add_mistakes(move);
    out.add_mistake_costs(cost);
  }
  out.set_unjudged_moves(analysis.unjudged_moves);
  out.set_limit(ToProto(analysis.limit));
  Write(statistics, *out.mutable_statistics());
}

void Write(const Question& question, const Play& play, v1::VerifyResponse& out) {
  out.set_notation(static_cast<v1::Notation>(static_cast<int>(play.notation) + 1));
  if (!play.illegal.empty()) out.set_first_illegal_move(play.moves.size() + 1);
  out.set_illegal_reason(play.illegal);
  out.set_solved(play.illegal.empty() && question.conditions.goal.IsReached(play.reached));
  ToMessage(play.reached, *out.mutable_reached());
  out.set_length(play.moves.size());
  out.set_slides(Length(Metric::kSlides, play.moves));
  out.set_solvable(IsSolvable(question.board, question.conditions.goal));
}

void ProgressWriter::Write(v1::Progress& out) {
  const Answer answer = search_.SoFar();
  const Statistics now = context_.statistics();
  const Statistics last = std::exchange(last_statistics_, now);
  out.set_lower_bound(answer.lower_bound);
  if (answer.length() < std::exchange(last_length_, answer.length())) {
    out.set_blank_moves(Letters(answer.solution->moves));
  }
  out.set_metric(ToMessage(answer.metric));
  out.set_engine(search_.searching_engine());
  out.set_nodes(now.nodes);
  out.set_search_seconds(now.search_seconds);
  const double seconds = now.search_seconds - last.search_seconds;
  if (seconds > 0) out.set_nodes_per_second((now.nodes - last.nodes) / seconds);
  for (const TableInfo& table : context_.runtime().tables.List(/*read_folder=*/false)) {
    if (table.progress) daemon::Write(table, *out.add_tables());
  }
}

}  // namespace puzzle::daemon
