puzzle_library(puzzle_rules
  SOURCES board.cc canonical.cc distance.cc goal.cc notation.cc random.cc scramble.cc
  LINKS absl::strings absl::flat_hash_map fmt::fmt)
