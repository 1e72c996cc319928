add_library(puzzle_flood INTERFACE)
target_link_libraries(puzzle_flood INTERFACE puzzle_api puzzle_rules absl::flat_hash_map absl::int128)
puzzle_expose_headers(puzzle_flood INTERFACE)
