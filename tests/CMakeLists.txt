find_package(GTest REQUIRED)
include(GoogleTest)

# puzzle_test(NAME SOURCES file... LINKS target...): a GoogleTest program. Its tests carry NAME as
# their CTest label.
function(puzzle_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main ${arg_LINKS})
  puzzle_expose_headers(${name} PRIVATE)
  # Tests compile faster without optimisation; the code under test keeps its own.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

# The system's Python is the one that sees Debian's gRPC and pytest packages.
find_program(PUZZLE_PYTHON python3 HINTS /usr/bin REQUIRED)

# puzzle_pytests(): each test_*.py of the current folder as one test. They can `import harness`.
function(puzzle_pytests)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${folder}.${name}
      COMMAND ${PUZZLE_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
    set_tests_properties(${folder}.${name} PROPERTIES LABELS ${folder} TIMEOUT 600
      ENVIRONMENT
        "PUZZLE_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
  endforeach()
endfunction()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
