add_library(puzzle_api INTERFACE)
puzzle_expose_headers(puzzle_api INTERFACE)
