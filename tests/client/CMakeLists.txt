puzzle_test(client_test
  SOURCES damage_test.cc output_test.cc records_test.cc text_reader_test.cc
  LINKS client_text)
