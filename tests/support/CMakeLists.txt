puzzle_library(test_support SOURCES boards.cc reference.cc test_host.cc LINKS daemon_solving absl::flat_hash_set)
target_compile_definitions(test_support
  PUBLIC PUZZLE_BUILD_DIR="${PROJECT_BINARY_DIR}" PUZZLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PRIVATE -O1)
add_dependencies(test_support engines)
