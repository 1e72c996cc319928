puzzle_test(client_test SOURCES output_test.cc text_reader_test.cc LINKS client_text)
