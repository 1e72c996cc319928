puzzle_library(puzzle_rules
  SOURCES board.cc canonical.cc distance.cc goal.cc metric.cc notation.cc part.cc position.cc
          random.cc
  LINKS absl::function_ref absl::strings fmt::fmt)
