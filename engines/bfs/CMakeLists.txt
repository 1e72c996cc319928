puzzle_engine(bfs SOURCES engine.cc)
