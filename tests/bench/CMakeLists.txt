add_executable(textbook_idastar textbook_idastar.cc)

if(PUZZLE_RPC)
  add_executable(rpc_bench rpc_bench.cc)
  target_link_libraries(rpc_bench PRIVATE puzzle_proto test_support)
  add_executable(empty_server empty_server.cc)
  target_link_libraries(empty_server PRIVATE puzzle_proto)
endif()
