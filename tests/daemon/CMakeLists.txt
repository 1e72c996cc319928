puzzle_test(daemon_test
  SOURCES
    call_test.cc disturbance_test.cc features_test.cc memory_test.cc schedule_test.cc scheduler_test.cc
    solving_test.cc table_store_test.cc
  LINKS daemon_service)
