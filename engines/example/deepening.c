/* A whole engine in plain C: iterative deepening on the Manhattan distance. To write your own, copy
 * this folder, build it, and put the library in puzzled's --engine-dir. */
#include <puzzle_engine.h>
#include <stdlib.h>

enum { MAX_CELLS = 16, MAX_MOVES = 200, NODES_PER_POLL = 8192 };

typedef struct {
  const puzzle_host* host;
  int width, height;
  uint16_t cells[MAX_CELLS];
  uint8_t path[MAX_MOVES];
  int nodes; /* Since the last poll. */
  bool stopped;
} search;

static int distance(const search* s, int cell, int tile) {
  return abs(cell / s->width - tile / s->width) + abs(cell % s->width - tile % s->width);
}

/* The cell that a move takes the blank to, or -1. */
static int neighbor(const search* s, int cell, int move) {
  const int row = cell / s->width + (move == PUZZLE_DOWN) - (move == PUZZLE_UP);
  const int column = cell % s->width + (move == PUZZLE_RIGHT) - (move == PUZZLE_LEFT);
  const bool inside = row >= 0 && row < s->height && column >= 0 && column < s->width;
  return inside ? row * s->width + column : -1;
}

/* Tries every path of up to `bound` moves that goes on from the first `depth`. */
static void descend(search* s, int blank, int depth, int estimate, int bound) {
  if (estimate == 0) {
    s->host->report_solution(s->host, s->path, depth);
    s->stopped = true;
  }
  for (int move = 0; move < 4 && !s->stopped; ++move) {
    const int from = neighbor(s, blank, move);
    if (from < 0 || (depth > 0 && move == 3 - s->path[depth - 1])) continue;
    if (++s->nodes == NODES_PER_POLL) {
      s->stopped = !s->host->poll(s->host, s->nodes);
      s->nodes = 0;
    }
    const int tile = s->cells[from];
    const int next = estimate - distance(s, from, tile) + distance(s, blank, tile);
    if (depth + 1 + next > bound) continue;
    s->path[depth] = move;
    s->cells[blank] = tile;
    descend(s, from, depth + 1, next, bound);
    s->cells[from] = tile;
  }
}

static puzzle_status solve(const puzzle_problem* problem, const puzzle_host* host) {
  search s = {.host = host, .width = problem->width, .height = problem->height};
  int blank = 0, estimate = 0;
  for (int cell = 0; cell < s.width * s.height; ++cell) {
    s.cells[cell] = problem->cells[cell];
    if (s.cells[cell] == problem->blank_home) {
      blank = cell;
    } else {
      estimate += distance(&s, cell, s.cells[cell]);
    }
  }
  for (int bound = host->lower_bound(host); bound <= MAX_MOVES && !s.stopped; bound += 2) {
    descend(&s, blank, 0, estimate, bound);
    /* Only an iteration that ran to its end proves anything. */
    if (!s.stopped) host->report_lower_bound(host, bound + 2);
    s.stopped = !host->poll(host, s.nodes) || s.stopped;
    s.nodes = 0;
  }
  return PUZZLE_OK;
}

static double estimate(const puzzle_problem* problem, const puzzle_host* host) {
  (void)problem;
  double seconds = 1e-4;
  for (uint32_t move = 0; move < host->lower_bound(host); ++move) seconds *= 1.3;
  return seconds;
}

const puzzle_engine puzzle_engine_entry = {
    .abi_version = PUZZLE_ABI_VERSION,
    .struct_size = sizeof(puzzle_engine),
    .name = "deepening",
    .description = "An example: iterative deepening on the Manhattan distance",
    .capabilities = PUZZLE_PROVES_SHORTEST,
    .max_cells = MAX_CELLS,
    .estimate = estimate,
    .solve = solve,
};
