/* An engine built against the released header, which calls every service of the host. It solves a
 * board that is one move from its goal by trying the moves of a table. */
#include <puzzle_engine.h>

static puzzle_status fill(const void* argument, const puzzle_host* host, void* bytes) {
  (void)argument;
  for (uint8_t move = 0; move < 4; ++move) ((uint8_t*)bytes)[move] = move;
  host->report_progress(host, 1);
  return PUZZLE_OK;
}

static const puzzle_table moves = {sizeof(puzzle_table), "released.v1", "moves", 4, fill, 0};

typedef struct {
  const puzzle_problem* problem;
  const puzzle_host* host;
  const uint8_t* moves;
} attempt;

static void try_move(void* argument, uint64_t index, uint32_t worker) {
  const attempt* a = argument;
  const int width = (int)a->problem->width;
  const int steps[] = {-width, -1, 1, width};
  const int from = (int)a->problem->blank_home - steps[index];
  if (worker >= a->host->threads || from < 0 || from >= width * (int)a->problem->height) return;
  if (a->problem->cells[from] == a->problem->blank_home) {
    a->host->report_solution(a->host, &a->moves[index], 1);
  }
}

static puzzle_status solve(const puzzle_problem* problem, const puzzle_host* host) {
  attempt a = {problem, host, host->table(host, &moves, PUZZLE_TABLE_WAIT)};
  if (!a.moves || !host->reserve(host, 1000) || !host->poll(host, 4)) return PUZZLE_OUT_OF_MEMORY;
  host->parallel_for(host, 4, try_move, &a);
  host->release(host, 1000);
  host->report_lower_bound(host, host->lower_bound(host));
  uint8_t best = 0;
  if (host->best_solution(host, &best, 1) == host->upper_bound(host)) return PUZZLE_OK;
  host->report_error(host, host->seconds_left(host) > 0 ? "too far" : "too late");
  return PUZZLE_FAILED;
}

static double estimate(const puzzle_problem* problem, const puzzle_host* host) {
  (void)problem;
  (void)host;
  return 1;
}

static puzzle_status prepare(const puzzle_problem* problem, const puzzle_host* host) {
  (void)problem;
  return host->table(host, &moves, PUZZLE_TABLE_WAIT) ? PUZZLE_OK : PUZZLE_OUT_OF_MEMORY;
}

const puzzle_engine puzzle_engine_entry = {PUZZLE_ABI_VERSION,
                                           sizeof(puzzle_engine),
                                           "released",
                                           "",
                                           PUZZLE_PROVES_SHORTEST,
                                           100,
                                           estimate,
                                           solve,
                                           prepare};
