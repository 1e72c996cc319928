if(NOT PUZZLE_RPC)
  return()
endif()

# Engines that misbehave, one way each.
foreach(fault IN ITEMS ancient failing lying boasting deaf)
  add_library(${fault} MODULE faulty_engine.c)
  target_link_libraries(${fault} PRIVATE Puzzle::engine_api)
  target_compile_definitions(${fault} PRIVATE FAULT="${fault}" $<$<STREQUAL:${fault},ancient>:ANCIENT>)
  set_target_properties(${fault} PROPERTIES PREFIX "")
endforeach()

puzzle_pytests()
