add_library(puzzle_api INTERFACE)
target_link_libraries(puzzle_api INTERFACE puzzle_rules)
puzzle_expose_headers(puzzle_api INTERFACE)

# What third parties get: the one header, as find_package(Puzzle) and Puzzle::engine_api.
add_library(engine_api INTERFACE)
add_library(Puzzle::engine_api ALIAS engine_api)
target_sources(engine_api INTERFACE FILE_SET HEADERS FILES puzzle_engine.h)
install(TARGETS engine_api EXPORT puzzle FILE_SET HEADERS)
install(EXPORT puzzle NAMESPACE Puzzle:: FILE PuzzleConfig.cmake DESTINATION share/cmake/Puzzle)
