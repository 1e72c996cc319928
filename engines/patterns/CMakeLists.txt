puzzle_library(puzzle_patterns
  SOURCES automaton.cc cohorts.cc distance_walk.cc duplicates.cc partition.cc partition_choice.cc
          pattern_table.cc table_builder.cc
  LINKS puzzle_api puzzle_rules absl::flat_hash_map absl::flat_hash_set)
