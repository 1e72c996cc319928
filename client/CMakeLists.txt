find_package(RapidJSON REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
add_library(csv UNKNOWN IMPORTED GLOBAL)
set_target_properties(csv PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY})

# Text in and out. It is free of gRPC, so it is quick to test and to fuzz.
puzzle_library(client_text
  SOURCES
    failure.cc
    input/board_text.cc input/json_reader.cc input/line.cc input/reader.cc input/source.cc
    input/table_reader.cc input/text_reader.cc
    output/console.cc output/drawing.cc output/rows.cc output/svg.cc output/words.cc
  LINKS puzzle_address puzzle_rules absl::strings csv fmt::fmt)
target_include_directories(client_text SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIRS})
target_compile_definitions(client_text PUBLIC RAPIDJSON_WRITE_DEFAULT_FLAGS=kWriteNanAndInfFlag)
# RapidJSON 1.1.0 has a faulty template that nothing uses, which compilers otherwise refuse.
set(PUZZLE_CLANG_RAPIDJSON_FLAGS -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20
    CACHE INTERNAL "")
target_compile_options(client_text PUBLIC
  "$<IF:$<CXX_COMPILER_ID:Clang>,${PUZZLE_CLANG_RAPIDJSON_FLAGS},-Wno-template-body>")

if(NOT PUZZLE_RPC)
  return()
endif()

find_package(CLI11 REQUIRED)

add_executable(puzzle
  main.cc options.cc
  commands/answers.cc commands/compare.cc commands/daemon.cc commands/generate.cc commands/hint.cc
  commands/inputs.cc commands/list_solutions.cc commands/parts.cc commands/records.cc
  commands/solve.cc commands/tables.cc commands/verify.cc
  rpc/batch.cc rpc/connection.cc rpc/private_daemon.cc rpc/server.cc rpc/stream_worker.cc)
target_link_libraries(puzzle PRIVATE
  client_text puzzle_proto absl::cleanup absl::synchronization CLI11::CLI11 Threads::Threads)
target_compile_definitions(puzzle PRIVATE
  PUZZLE_VERSION="${PROJECT_VERSION}" PUZZLE_ENGINE_DIR="${PUZZLE_ENGINE_DIR}")
# Loading shared libraries is most of a short command's time.
target_link_options(puzzle PRIVATE LINKER:--as-needed)
# These run once a command, and take long to optimise.
set_source_files_properties(
  options.cc commands/daemon.cc commands/tables.cc rpc/private_daemon.cc rpc/server.cc
  PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS puzzle)
