find_program(PUZZLE_CLANG NAMES clang++-22 clang++)

# puzzle_fuzz(NAME SOURCES file... LINKS target... RUNS count): a libFuzzer program, built by Clang
# with ASan and UBSan, and a test that runs it from a fixed seed on the inputs in seeds/NAME. Only
# SOURCES guide the fuzzer. LINKS must name every library, in link order. For a long run:
#   build/tests/bin/NAME SCRATCH_FOLDER tests/fuzz/seeds/NAME
function(puzzle_fuzz name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" RUNS "SOURCES;LINKS")
  if(NOT PUZZLE_CLANG OR PUZZLE_SANITIZE)
    add_test(NAME fuzz.${name} COMMAND echo "Skipped: needs Clang, in a build without sanitizers")
    set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz SKIP_REGULAR_EXPRESSION Skipped)
    return()
  endif()
  # RapidJSON adds to a null pointer before its first allocation.
  set(clang ${PUZZLE_CLANG} -std=c++${CMAKE_CXX_STANDARD} -Wno-cpp -gline-tables-only -D_GLIBCXX_ASSERTIONS
      -fsanitize=fuzzer,address,undefined -fno-sanitize=pointer-overflow
      -fno-sanitize-recover=all ${PUZZLE_CLANG_RAPIDJSON_FLAGS})
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o)
    list(APPEND objects ${object})
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${clang} -I${PROJECT_SOURCE_DIR}
              -isystem ${PROJECT_BINARY_DIR}/generated -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${arg_LINKS} DEPFILE ${object}.d)
  endforeach()
  list(TRANSFORM arg_LINKS REPLACE ".+" "$<TARGET_LINKER_FILE:\\0>" OUTPUT_VARIABLE libraries)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    COMMAND ${clang} ${objects} ${libraries} -o ${program}
    DEPENDS ${objects} ${arg_LINKS})
  add_custom_target(fuzz_${name} ALL DEPENDS ${program})

  # Seeds that are named one by one are only read, so each run starts alike. The operands of
  # comparisons are not used, because some are addresses, which differ from run to run.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz.${name}
    COMMAND ${program} -seed=1 -use_cmp=0 -runs=${arg_RUNS} -max_len=300 -timeout=20
            -seed_inputs=${seeds})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz TIMEOUT 300)
endfunction()

file(GLOB readers ${PROJECT_SOURCE_DIR}/client/input/*.cc)
puzzle_fuzz(boards
  SOURCES boards.cc ${readers}
  LINKS client_text puzzle_rules absl::strings absl::throw_delegate csv fmt::fmt
  RUNS 2000)

puzzle_fuzz(moves
  SOURCES moves.cc ${PROJECT_SOURCE_DIR}/engines/puzzle/notation.cc
  LINKS puzzle_rules absl::strings fmt::fmt
  RUNS 5000)

if(PUZZLE_RPC)
  puzzle_fuzz(requests
    SOURCES validation.cc ${PROJECT_SOURCE_DIR}/daemon/service/requests.cc
            ${PROJECT_SOURCE_DIR}/engines/puzzle/board.cc ${PROJECT_SOURCE_DIR}/engines/puzzle/goal.cc
    LINKS daemon_host puzzle_messages puzzle_rules protobuf::libprotobuf absl::strings fmt::fmt
          spdlog::spdlog
    RUNS 20000)
endif()
