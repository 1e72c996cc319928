puzzle_test(idastar_test SOURCES plugin_test.cc search_test.cc LINKS idastar_search)

find_package(CLI11 REQUIRED)
add_executable(measure_partitions measure_partitions.cc)
target_link_libraries(measure_partitions PRIVATE idastar_search test_support CLI11::CLI11)
puzzle_expose_headers(measure_partitions PRIVATE)
# Its time goes to the engine, and CLI11 is slow to optimise.
target_compile_options(measure_partitions PRIVATE -O0)
