puzzle_test(system_test SOURCES listener_test.cc system_limits_test.cc LINKS daemon_system)
