# Each of these may use those before it. None sees gRPC, so all run under ThreadSanitizer.
add_subdirectory(host)
add_subdirectory(solving)
add_subdirectory(service)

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

add_executable(puzzled
  logging.cc main.cc options.cc rpc/health.cc rpc/metrics.cc rpc/reactor.cc rpc/server.cc)
target_link_libraries(puzzled PRIVATE
  daemon_service daemon_system puzzle_proto gRPC::grpc++_reflection CLI11::CLI11 OpenSSL::SSL
  prometheus-cpp::core $<TARGET_NAME_IF_EXISTS:absl::log_initialize>
  $<TARGET_NAME_IF_EXISTS:absl::log_sink_registry>)
target_compile_definitions(puzzled PRIVATE PUZZLE_ENGINE_DIR="${PUZZLE_ENGINE_DIR}")
add_dependencies(puzzled engines)
install(TARGETS puzzled)
