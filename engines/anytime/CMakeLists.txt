puzzle_library(anytime_search
  SOURCES peeling.cc placer.cc
  LINKS puzzle_api puzzle_rules)
puzzle_engine(anytime SOURCES plugin.cc LINKS anytime_search)
