# released/puzzle_engine.h is the header of release 0.1.0, and must never change. The example engine
# and one that uses every service of the host are built against it.
foreach(source IN ITEMS ${PROJECT_SOURCE_DIR}/engines/example/deepening.c released_engine.c)
  cmake_path(GET source STEM name)
  add_library(abi_${name} MODULE ${source})
  target_include_directories(abi_${name} SYSTEM PRIVATE released)
  set_target_properties(abi_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins)
endforeach()

puzzle_test(abi_test SOURCES abi_test.cc)
add_dependencies(abi_test abi_deepening abi_released_engine)
