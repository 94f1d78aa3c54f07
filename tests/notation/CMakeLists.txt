nqueens_test(notation SOURCES board_file_test.cpp drawn_boards_test.cpp USES nqueens_notation)
nqueens_fuzzer(board_file SOURCES board_file_fuzz.cpp USES nqueens_notation SEEDS seeds)
