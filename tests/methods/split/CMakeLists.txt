add_library(nqueens_split_checks STATIC ../../support/split_checks.cpp)
target_link_libraries(nqueens_split_checks PUBLIC nqueens_methods nqueens_oracle)
target_compile_options(nqueens_split_checks PRIVATE -O0)

nqueens_test(split SOURCES definitions_test.cpp engine_test.cpp tables_test.cpp USES nqueens_split_checks LONG)
nqueens_python_test(board_units board_units_test.py)
