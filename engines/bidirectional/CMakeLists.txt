puzzle_engine(bidirectional SOURCES engine.cc)
