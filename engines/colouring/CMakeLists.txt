# The library holds all but the entry point, so that tests can drive the parts.
puzzle_library(colouring_search
  SOURCES beam_stack.cc catalog.cc choice.cc colouring.cc graph.cc iteration.cc kernel.cc ranking.cc
          solver.cc table_builder.cc walk.cc
  LINKS puzzle_api puzzle_lanes absl::cleanup absl::flat_hash_map absl::inlined_vector)

puzzle_engine(colouring SOURCES plugin.cc LINKS colouring_search)
