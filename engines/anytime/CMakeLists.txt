puzzle_library(anytime_search
  SOURCES assignment.cc beam.cc best_solution.cc class_evaluator.cc class_solver.cc
          constructive_solver.cc evaluator.cc gather.cc gather_evaluator.cc padded_board.cc
          patches.cc pressure.cc shortener.cc solving_order.cc stages.cc strips.cc
          sweep.cc
  LINKS puzzle_api puzzle_rules absl::inlined_vector hwy::hwy)
puzzle_engine(anytime SOURCES engine.cc LINKS anytime_search)
# Threads share only constant weights here, and checking each load would make the tests very slow.
set_source_files_properties(patches.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

if(PUZZLE_TOOLS OR PUZZLE_TESTS)
  puzzle_library(anytime_model SOURCES tools/model.cc LINKS anytime_search)
  # Training runs where it is built. These let it use all of that machine's vector instructions.
  target_compile_options(anytime_model PRIVATE -fno-math-errno $<$<BOOL:${PUZZLE_TOOLS}>:-march=native>)
endif()
if(PUZZLE_TOOLS)
  find_package(CLI11 REQUIRED)
  add_executable(anytime_train tools/train.cc)
  target_link_libraries(anytime_train PRIVATE anytime_model daemon_host CLI11::CLI11)
  # It spends its time in the libraries, and CLI11 is slow to optimise.
  target_compile_options(anytime_train PRIVATE -O0)
endif()
