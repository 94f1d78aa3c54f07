add_library(nqueens_oracle STATIC oracle.cpp)
target_link_libraries(nqueens_oracle PUBLIC nqueens_methods nqueens_test_support)
nqueens_warnings(nqueens_oracle)

# The CUDA engine's test program links this too.
add_library(nqueens_dfs_suite OBJECT engine_suite.cpp)
target_include_directories(nqueens_dfs_suite PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(nqueens_dfs_suite PUBLIC nqueens_oracle)
target_compile_options(nqueens_dfs_suite PRIVATE -O0)
nqueens_warnings(nqueens_dfs_suite)

nqueens_test(dfs SOURCES cpu_engine_test.cpp starts_test.cpp USES nqueens_dfs_suite LONG)
