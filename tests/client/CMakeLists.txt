puzzle_test(client_test SOURCES board_reader_test.cc output_test.cc LINKS client_text)
