puzzle_test(anytime_test SOURCES anytime_test.cc)
