puzzle_library(puzzle_rules
  SOURCES board.cc canonical.cc distance.cc goal.cc random.cc
  LINKS fmt::fmt)
