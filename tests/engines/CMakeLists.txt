puzzle_test(engines_test SOURCES provers_test.cc LINKS puzzle_flood)
