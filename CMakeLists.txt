cmake_minimum_required(VERSION 4.4)
project(puzzle VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Sliding-tile puzzle solver")

option(PUZZLE_TESTS "Build the tests and benchmarks" OFF)
option(PUZZLE_TOOLS "Build the tools that tune the engines" OFF)
option(PUZZLE_RPC "Build what needs gRPC: puzzled and puzzle" ON)
set(PUZZLE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are no modules, and the scan slows each build.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Relative to the prefix, in the build tree and once installed.
set(PUZZLE_ENGINE_DIR lib/puzzle/engines)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "This needs GCC 16 or later, and found ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# Debian's Abseil includes <ciso646>, which has a #warning, hence -Wno-cpp.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-cpp)
if(PUZZLE_SANITIZE)
  # Instrumented code is slow to optimise, so only the folders where tests spend their time are.
  add_compile_options(-fsanitize=${PUZZLE_SANITIZE} -fno-sanitize-recover=all -O0 -g1)
  add_link_options(-fsanitize=${PUZZLE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt REQUIRED)

# Lets TARGET, and whatever links it, include the current folder's headers by their path from the
# project's root. The root itself is on no include path, so a folder can include only the folders
# that it links: that is what enforces the dependency rules of docs/architecture.md.
function(puzzle_expose_headers target scope)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} name)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# puzzle_library(NAME SOURCES file... LINKS target...): a static library of the current folder.
function(puzzle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
  puzzle_expose_headers(${name} PUBLIC)
endfunction()

add_subdirectory(engines)
add_subdirectory(proto)
add_subdirectory(daemon)
add_subdirectory(client)
add_subdirectory(daemon/packaging)

if(PUZZLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
