puzzle_engine(bfs SOURCES engine.cc LINKS puzzle_flood)
