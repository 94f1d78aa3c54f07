nqueens_layer(board
  SOURCES
    board.cpp matching.cpp remainder.cpp square.cpp
    board_file.cpp fen.cpp grid.cpp grid_line.cpp instance.cpp row_list.cpp symbols.cpp
  USES nqueens_base)
