puzzle_test(patterns_test SOURCES patterns_test.cc LINKS puzzle_patterns)
