puzzle_test(rules_test SOURCES board_test.cc goal_test.cc notation_test.cc)
