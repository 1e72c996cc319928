find_package(spdlog REQUIRED GLOBAL)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

puzzle_library(daemon_host
  SOURCES engine_call.cc registry.cc request_context.cc scheduler.cc table_folder.cc table_store.cc
  LINKS
    puzzle_api absl::cleanup absl::node_hash_map absl::status Boost::headers spdlog::spdlog
    Threads::Threads ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(daemon_host PRIVATE BOOST_DLL_USE_STD_FS)
