puzzle_library(daemon_service
  SOURCES call.cc handlers.cc monitor.cc replies.cc requests.cc
  LINKS daemon_solving puzzle_messages absl::flat_hash_set)
target_compile_definitions(daemon_service PUBLIC PUZZLE_VERSION="${PROJECT_VERSION}")
