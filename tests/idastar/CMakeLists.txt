puzzle_test(idastar_test SOURCES kernel_test.cc plugin_test.cc search_test.cc LINKS idastar_search)

# These build hundreds of MiB of tables, which would take minutes under a sanitizer.
if(NOT PUZZLE_SANITIZE)
  target_sources(idastar_test PRIVATE strong_tier_test.cc)
endif()
