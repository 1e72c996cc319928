# A project of its own, as a third party's engine is:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/puzzle/is/installed && cmake --build build
cmake_minimum_required(VERSION 4.4)
project(deepening LANGUAGES C)

if(NOT TARGET Puzzle::engine_api)
  find_package(Puzzle REQUIRED)
endif()

add_library(deepening MODULE deepening.c)
target_link_libraries(deepening PRIVATE Puzzle::engine_api)
set_target_properties(deepening PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
