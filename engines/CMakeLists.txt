find_package(hwy REQUIRED)

add_custom_target(engines)
if(PUZZLE_SANITIZE)
  add_compile_options(-O1)
endif()

# puzzle_engine(NAME SOURCES file... LINKS target...): the plugin NAME.so.
function(puzzle_engine name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE puzzle_api puzzle_rules ${arg_LINKS})
  puzzle_expose_headers(${name} PRIVATE)
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/engines/api/exports.map)
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PUZZLE_ENGINE_DIR})
  add_dependencies(engines ${name})
  install(TARGETS ${name} LIBRARY DESTINATION ${PUZZLE_ENGINE_DIR})
endfunction()

# Each folder with a CMakeLists.txt is a library or an engine.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
