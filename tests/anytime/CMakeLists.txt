find_package(CLI11 REQUIRED)

puzzle_library(anytime_model SOURCES model.cc LINKS anytime_search)
# Lets the optimiser's square roots use vector instructions.
target_compile_options(anytime_model PRIVATE -fno-math-errno)

puzzle_test(anytime_test SOURCES anytime_test.cc beam_test.cc LINKS anytime_model)

add_executable(anytime_train train.cc)
target_link_libraries(anytime_train PRIVATE anytime_model test_support CLI11::CLI11)
# Its time goes to the libraries, and CLI11 is slow to optimise.
target_compile_options(anytime_train PRIVATE -O0)
