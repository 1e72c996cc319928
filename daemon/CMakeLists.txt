find_package(spdlog REQUIRED GLOBAL)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# All but the RPC adapter. It is free of gRPC, so it runs under ThreadSanitizer.
puzzle_library(daemon_core
  SOURCES
    host/bounds.cc host/budget.cc host/effort.cc host/engine_call.cc host/registry.cc
    host/scheduler.cc host/table_folder.cc host/table_store.cc
    solving/analysis.cc solving/generator.cc solving/hint.cc solving/prepare.cc solving/search.cc
    solving/solutions.cc solving/scramble.cc
  LINKS
    puzzle_flood absl::cleanup absl::flat_hash_set absl::node_hash_map absl::status
    Boost::headers spdlog::spdlog Threads::Threads ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(daemon_core PRIVATE BOOST_DLL_USE_STD_FS)

# What the daemon asks of the operating system. It is free of gRPC too.
puzzle_library(daemon_system
  SOURCES rpc/listener.cc system_limits.cc
  LINKS puzzle_address fmt::fmt spdlog::spdlog Threads::Threads)

if(NOT PUZZLE_RPC)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(prometheus-cpp REQUIRED)

# From messages to work and back, with no network.
puzzle_library(daemon_planner
  SOURCES rpc/planner.cc rpc/replies.cc rpc/requests.cc
  LINKS daemon_core puzzle_proto)

add_executable(puzzled
  logging.cc main.cc options.cc
  rpc/front_desk.cc rpc/metrics.cc rpc/server.cc rpc/service.cc rpc/traffic.cc)
target_link_libraries(puzzled PRIVATE
  daemon_planner daemon_system puzzle_health gRPC::grpc++_reflection CLI11::CLI11 OpenSSL::SSL
  prometheus-cpp::core $<TARGET_NAME_IF_EXISTS:absl::log_initialize>
  $<TARGET_NAME_IF_EXISTS:absl::log_sink_registry>)
target_compile_definitions(puzzled PRIVATE
  PUZZLE_VERSION="${PROJECT_VERSION}" PUZZLE_ENGINE_DIR="${PUZZLE_ENGINE_DIR}")
# Parsing runs once, and its header takes long to optimise.
set_source_files_properties(options.cc PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(puzzled engines)
install(TARGETS puzzled)
