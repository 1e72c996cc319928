find_package(hwy REQUIRED)
puzzle_library(anytime_search
  SOURCES beam.cc best_solution.cc descent.cc field.cc gather.cc network.cc peeling.cc placer.cc
          ranking.cc search.cc sweep.cc windows.cc
  LINKS puzzle_api puzzle_rules absl::inlined_vector hwy::hwy)
puzzle_engine(anytime SOURCES plugin.cc LINKS anytime_search)

# It shares nothing but constant weights, and checking each of its loads makes tests crawl.
set_source_files_properties(windows.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
