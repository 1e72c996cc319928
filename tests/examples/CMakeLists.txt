if(PUZZLE_RPC)
  puzzle_pytests()
endif()
