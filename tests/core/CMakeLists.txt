nqueens_test(core SOURCES board_test.cpp count_test.cpp line_reader_test.cpp machine_test.cpp USES nqueens_core)
