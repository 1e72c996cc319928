add_library(puzzle_lanes INTERFACE)
target_link_libraries(puzzle_lanes INTERFACE hwy::hwy)
puzzle_expose_headers(puzzle_lanes INTERFACE)
