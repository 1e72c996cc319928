puzzle_test(anytime_test SOURCES anytime_test.cc beam_test.cc gather_test.cc LINKS anytime_model)
