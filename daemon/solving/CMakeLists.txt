puzzle_library(daemon_solving
  SOURCES
    analysis.cc bounds.cc generator.cc hint.cc parts.cc prepare.cc schedule.cc scramble.cc
    search.cc solutions.cc solve_call.cc
  LINKS daemon_host puzzle_flood)
