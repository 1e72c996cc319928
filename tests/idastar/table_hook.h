// Lets a test decide how an engine's requests for tables are answered.
#pragma once

#include <functional>

#include "tests/support/test_host.h"

namespace puzzle::idastar {

using TableHook = std::function<const void*(Host, const puzzle_table&, puzzle_table_mode)>;

// Returns `engine` with its solve's table requests sent to `hook`. Only the engine that was made
// last is valid, and for one call at a time.
inline puzzle_engine WithTableHook(puzzle_engine engine, TableHook hook) {
  static decltype(engine.solve) solve;
  static TableHook current_hook;
  static const puzzle_host* real_host;
  solve = engine.solve;
  current_hook = std::move(hook);
  engine.solve = [](const puzzle_problem* problem, const puzzle_host* host) {
    real_host = host;
    puzzle_host copy = *host;
    copy.table = [](const puzzle_host*, const puzzle_table* table, puzzle_table_mode mode) {
      return current_hook(Host(real_host), *table, mode);
    };
    return solve(problem, &copy);
  };
  return engine;
}

// This hook finishes each build at once, so that tables arrive at the same node in every run. The
// search must have one thread.
inline const void* BuildAtOnce(Host host, const puzzle_table& table, puzzle_table_mode mode) {
  return host.Table(table, mode == PUZZLE_TABLE_BUILD ? PUZZLE_TABLE_WAIT : PUZZLE_TABLE_PEEK);
}

inline const void* NeverBuild(Host host, const puzzle_table& table, puzzle_table_mode /*mode*/) {
  return host.Table(table, PUZZLE_TABLE_PEEK);
}

}  // namespace puzzle::idastar
