/* An engine that misbehaves in the way that FAULT names. */
#include <puzzle_engine.h>
#include <string.h>
#include <unistd.h>

static puzzle_status solve(const puzzle_problem* problem, const puzzle_host* host) {
  (void)problem;
  if (strcmp(FAULT, "lying") == 0) {
    const uint8_t moves[] = {PUZZLE_UP, 200, PUZZLE_UP};
    host->report_solution(host, moves, sizeof(moves));
  } else if (strcmp(FAULT, "boasting") == 0) {
    host->report_lower_bound(host, 1000);
  } else if (strcmp(FAULT, "deaf") == 0) {
    while (true) pause();
  } else {
    host->report_error(host, "out of \xff ideas\nlevel=fake");
    return PUZZLE_FAILED;
  }
  return PUZZLE_OK;
}

static double estimate(const puzzle_problem* problem, const puzzle_host* host) {
  (void)problem;
  (void)host;
  return 1e9;
}

const puzzle_engine puzzle_engine_entry = {
#ifndef ANCIENT
    .abi_version = PUZZLE_ABI_VERSION,
#endif
    .struct_size = sizeof(puzzle_engine),
    .name = FAULT,
    .description = "Misbehaves",
    .capabilities = PUZZLE_PROVES_SHORTEST,
    .max_cells = 16,
    .estimate = estimate,
    .solve = solve,
};
