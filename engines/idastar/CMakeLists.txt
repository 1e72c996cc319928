find_package(hwy REQUIRED)

# All but the entry point, so that tests and tools can drive the parts.
puzzle_library(idastar_search
  SOURCES catalog.cc conflict_tree.cc deepening.cc kernel.cc node_stack.cc pass.cc pattern_tree.cc
          solver.cc table_specs.cc view.cc view_race.cc
  LINKS puzzle_api puzzle_patterns hwy::hwy)

puzzle_engine(idastar SOURCES plugin.cc LINKS idastar_search)
