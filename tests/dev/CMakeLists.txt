nqueens_python_test(dev toolchain_test.py ENVIRONMENT CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER})
nqueens_python_test(layers layers_test.py ENVIRONMENT CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER})
