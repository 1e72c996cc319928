puzzle_engine(bidirectional SOURCES engine.cc LINKS puzzle_flood)
