# Debian's Protobuf has no CMake config, so it is found in module mode; newer ones need theirs.
find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED GLOBAL)
endif()
find_package(gRPC CONFIG REQUIRED GLOBAL)

set(protos
  puzzle/v1/puzzle.proto google/rpc/status.proto google/rpc/error_details.proto
  grpc/health/v1/health.proto)
set(out ${PROJECT_BINARY_DIR}/generated)
set(messages ${out}/puzzle/v1/puzzle.pb.cc)
set(rpc
  ${out}/puzzle/v1/puzzle.grpc.pb.cc ${out}/google/rpc/status.pb.cc
  ${out}/google/rpc/error_details.pb.cc ${out}/grpc/health/v1/health.pb.cc
  ${out}/grpc/health/v1/health.grpc.pb.cc)
file(MAKE_DIRECTORY ${out})
add_custom_command(
  OUTPUT ${messages} ${rpc}
  COMMAND protobuf::protoc -I. --cpp_out=${out} --grpc_out=${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

puzzle_library(puzzle_address SOURCES address.cc LINKS absl::strings)

# The messages alone, for code that must not see gRPC.
puzzle_library(puzzle_messages SOURCES ${messages} LINKS puzzle_rules protobuf::libprotobuf)
target_include_directories(puzzle_messages SYSTEM PUBLIC ${out})
if(NOT PUZZLE_RPC)
  return()
endif()

puzzle_library(puzzle_proto SOURCES ${rpc} LINKS puzzle_address puzzle_messages gRPC::grpc++)

install(DIRECTORY puzzle google grpc DESTINATION share/puzzle/proto)
