# The library holds all but the entry point, so that tests and tools can drive the parts.
puzzle_library(idastar_search
  SOURCES catalog.cc conflict_tree.cc iteration.cc kernel.cc node_stack.cc
          pattern_tree.cc planner.cc solver.cc view.cc view_selection.cc
  LINKS puzzle_patterns absl::inlined_vector puzzle_lanes)

puzzle_engine(idastar SOURCES plugin.cc LINKS idastar_search)

if(PUZZLE_TOOLS)
  find_package(CLI11 REQUIRED)
  add_executable(choose_partitions tools/choose_partitions.cc)
  target_link_libraries(choose_partitions PRIVATE idastar_search daemon_solving CLI11::CLI11)
endif()
