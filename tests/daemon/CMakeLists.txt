puzzle_test(daemon_test
  SOURCES scheduler_test.cc solving_test.cc table_store_test.cc
  LINKS daemon_core)
