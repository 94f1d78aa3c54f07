nqueens_test(solutions SOURCES listing_test.cpp symmetric_test.cpp trace_test.cpp USES nqueens_notation LONG)
nqueens_python_test(boards boards_test.py)
nqueens_python_test(triples triples_test.py)
